"""A build folder loses only what was recorded as made there."""

import json
import shutil

import msgspec
import pytest

from hccl_build.build_folder import RECORD, BuildFolder
from hccl_build.compile.cache import Cache, CacheEntry
from hccl_build.compile.state import OutputRecord
from hccl_build.diagnostics import UserError
from hccl_build.generate.texts import MEMO
from support.workshop import ADD_INT8, ONE_SHOT

MINE = "written by the user\n"


def put(path, text=MINE):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "name",
    [
        f"sources/{ADD_INT8}.cpp",
        "include/hccl/dtype_common.h",
        "cpu/compile_commands.json",
        "cpu/include/base/span.h",
        f"cpu/units/{ADD_INT8}.d",
        f"cpu/objects/{ADD_INT8}.o",
    ],
)
def test_a_users_file_in_the_way_is_named_and_kept(workshop, name):
    mine = put(workshop.build_dir / name)

    result = workshop.run("build", ADD_INT8)

    assert result.returncode == 1
    assert result.stderr.startswith(f"build/{name}: error[not-our-file]")
    assert mine.read_text() == MINE


def test_a_users_files_beside_ours_stay(lab):
    names = ["cpu/include/mylib/config.h", "cpu/failure.log", "cpu/build.ninja", ".sources"]
    mine = [put(lab.build_dir / name) for name in names]

    assert lab.run("build", ADD_INT8).returncode == 0
    assert [path.read_text() for path in mine] == [MINE] * len(mine)


def test_a_dry_run_deletes_nothing_and_the_next_build_does(lab):
    header = lab.write("kernels/mine.h", "")
    lab.run("build", ONE_SHOT)
    header.unlink()
    lab.write("kernels/superkernels.toml", "")
    before = names_in(lab.build_dir)

    assert lab.run("build", ADD_INT8, "--dry-run").returncode == 0
    assert names_in(lab.build_dir) >= before

    lab.run("build", ADD_INT8)
    assert not [name for name in names_in(lab.build_dir) if ONE_SHOT in name or "mine" in name]


@pytest.mark.parametrize(
    "change",
    [
        lambda folder: folder.write("group", {"a/b/file": "new"}),
        lambda folder: folder.link("group", {"a/b/file": folder.root}),
        lambda folder: folder.prune({"group": ()}),
    ],
)
def test_nothing_is_changed_through_a_link_to_a_folder(tmp_path, change):
    BuildFolder(tmp_path / "build").write("group", {"a/b/file": "old"})
    mine = put(tmp_path / "elsewhere/b/file")
    shutil.rmtree(tmp_path / "build/a")
    (tmp_path / "build/a").symlink_to(tmp_path / "elsewhere")

    with pytest.raises(UserError, match="build/a: error"):
        change(BuildFolder(tmp_path / "build"))
    assert mine.read_text() == MINE


@pytest.mark.parametrize("make_link", ["symlink_to", "hardlink_to"])
def test_a_link_in_place_of_our_file_is_replaced_and_not_written_through(tmp_path, make_link):
    folder, mine = BuildFolder(tmp_path / "build"), put(tmp_path / "mine")
    folder.write("group", {"file": "old"})
    (folder.root / "file").unlink()
    getattr(folder.root / "file", make_link)(mine)

    folder.write("group", {"file": "new"})

    assert (mine.read_text(), (folder.root / "file").read_text()) == (MINE, "new")


def test_a_folder_in_place_of_our_link_goes_only_if_it_is_a_true_copy(tmp_path):
    folder, original = BuildFolder(tmp_path / "build"), put(tmp_path / "original/file").parent
    folder.link("group", {"link": original})
    (folder.root / "link").unlink()
    edited = put(folder.root / "link/file", "edited")

    with pytest.raises(UserError, match="link/file"):
        folder.link("group", {"link": original})
    edited.write_text(MINE)
    folder.link("group", {"link": original})
    assert (folder.root / "link").is_symlink()


def test_a_record_cannot_name_files_outside_the_folder(tmp_path):
    mine = put(tmp_path / "mine")
    put(tmp_path / "build" / RECORD, json.dumps({"../mine": "group", str(mine): "group"}))

    BuildFolder(tmp_path / "build").prune({"group": ()})

    assert mine.exists()


def test_a_folder_of_the_first_release_is_taken_over_without_the_users_files(lab):
    lab.run("build", ADD_INT8)
    build = lab.build_dir
    for own in (RECORD, MEMO, "cpu/.hccl-build-state"):
        (build / own).unlink()
    for newer in [*build.glob("cpu/units/dav-*"), *build.glob("cpu/runtime/hooks.*")]:
        newer.unlink()
    output, unit = f"objects/{ADD_INT8}.o", f"units/{ADD_INT8}.cpp"
    memos = {
        ".sources": {"sources": {f"{ADD_INT8}.cpp": b""}},
        ".headers": {"names": sorted(n for n in names_in(build / "include") if ".h" in n)},
        "cpu/.ledger": {"outputs": {output: [ADD_INT8, [output.encode(), unit.encode()], None]}},
    }
    for name, memo in memos.items():
        (build / name).write_bytes(msgspec.msgpack.encode(memo))
    old = [f"sources/{ADD_INT8}.cpp", "include/hccl/dtype_common.h", "cpu/build.ninja"]
    for name in [*old, f"cpu/{output}", f"cpu/{unit}", "cpu/compile_commands.json"]:
        put(build / name, "as the first release wrote it")
    mine = put(build / "cpu/include/base/mine.h")

    result = lab.run("build", ADD_INT8)

    assert (result.returncode, result.stderr) == (0, "")
    assert lab.object_file().read_bytes().startswith(b"\x7fELF")
    assert not names_in(build) & {*memos, "cpu/build.ninja"}
    assert mine.exists()


@pytest.mark.parametrize("linked", ["objects-1", f"objects-1/{'0' * 64}"])
def test_the_cache_is_not_trimmed_through_a_link(tmp_path, linked):
    mine = put(tmp_path / "elsewhere/objects-1" / ("0" * 64) / ("1" * 64))
    link = tmp_path / "cache" / linked
    link.parent.mkdir(parents=True)
    link.symlink_to(tmp_path / "elsewhere" / linked)
    cache = Cache(tmp_path / "cache", 0)
    for key in (bytes(32), b"\2" * 32):
        cache.store(key, CacheEntry(OutputRecord([], [], b"", b""), "", False, b"object"))

    cache.trim()

    assert mine.exists()
    assert cache.warning.location.file == link
