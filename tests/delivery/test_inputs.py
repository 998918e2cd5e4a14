"""A manifest held against the files that are to fill it."""

import os

import pytest

from support import shared
from support.manifests import (
    OTHER_ARCH,
    block,
    files,
    findings,
    invoke,
    plan_of,
    product,
    shared_library,
    stage,
    write,
)


@pytest.fixture
def staged(tmp_path):
    return stage(tmp_path / "in", [])


@pytest.fixture
def errors(tmp_path, staged):
    def errors(*leaves):
        manifest = write(tmp_path / "b.xml", block(files(*leaves)))
        return [each["code"] for each in findings(manifest, "--staged", staged, severity="error")]

    return errors


def test_the_specs_stale_source_path_is_found_with_its_remedy(tmp_path):
    spec = shared("spec/CommLib.xml")
    headers = [
        f"{f.source_folder}/{f.name}" for f in plan_of(spec).files if f.copy_type == "source"
    ]
    stage(tmp_path, [path.replace("hcomm/pkg/", "hcomm/pkg_inc/") for path in headers])
    mending = "hcomm/pkg/hccl=hcomm/pkg_inc/hccl"

    found = findings(spec, "--source-root", tmp_path, severity="error")

    assert [each["code"] for each in found] == ["stale-src-path"] * 11
    assert all(each["help"].endswith(f"--map-source {mending}") for each in found)
    assert (
        findings(spec, "--source-root", tmp_path, "--map-source", mending, severity="error") == []
    )


@pytest.mark.parametrize(
    ("checkout", "mappings"),
    [
        (["inc/a.h", "inc/b.h", "src/c.h"], ["repo=."]),
        (["fork/inc/a.h", "fork/inc/b.h", "fork/src/c.h"], ["repo=fork"]),
        (
            ["repo/old/a.h", "repo/inc/b.h", "repo/src/c.h"],
            ["repo/inc=repo/old", "repo/inc=repo/inc"],
        ),
    ],
)
@pytest.mark.parametrize("optional", ["true", "false"])
def test_following_the_remedies_finds_every_source_file(tmp_path, checkout, mappings, optional):
    leaves = [
        f'value="{name}" copy_type="source" src_path="repo/{folder}" optional="{optional}"'
        for folder, name in [("inc", "a.h"), ("inc", "b.h"), ("src", "c.h")]
    ]
    text = block(files(*leaves), attributes='install_mod="440" install_type="all"')
    command = [write(tmp_path / "b.xml", text), "--source-root", stage(tmp_path / "in", checkout)]

    for mapping in mappings:
        assert {each["help"].split()[-1] for each in findings(*command)} == {mapping}
        command += ["--map-source", mapping]

    assert findings(*command) == []


def test_the_checkout_as_source_root_is_one_error_that_names_its_parent(tmp_path):
    leaves = [f'value="{n}.h" copy_type="source" src_path="repo/d{n}"' for n in range(6)]
    manifest = write(tmp_path / "b.xml", block(files(*leaves)))
    checkout = stage(tmp_path / "repo", [f"d{n}/{n}.h" for n in range(6)])

    shown = invoke("validate", manifest, "--source-root", checkout).stderr

    assert shown.count("error[") == 1
    assert f"give its parent folder, {tmp_path}\n" in shown
    assert findings(manifest, "--source-root", tmp_path, severity="error") == []


@pytest.mark.parametrize(("count", "errors_shown"), [(5, 5), (6, 1)])
def test_many_errors_with_one_remedy_are_shown_once_and_last(tmp_path, staged, count, errors_shown):
    leaves = [*(f'value="{n}.o"' for n in range(count)), 'value="a.h" install_mod="550"']
    manifest = write(tmp_path / "b.xml", block(files(*leaves)))

    shown = invoke("validate", manifest, "--staged", stage(staged, ["a.h"])).stderr

    assert shown.count("error[missing-file]") == shown.count("--with-kernels") == errors_shown
    assert shown.index("warning[executable-data]") < shown.index("error[")
    assert f"failed with {count} errors" in shown


def test_a_misplaced_file_that_one_product_needs_is_reported_once(tmp_path):
    write(tmp_path / "Demo.xml", block(files('value="a" copy_type="source" src_path="old"')))
    products = [
        write(tmp_path / f"{flag}.xml", product(f'<block name="Demo" optional="{flag}"/>', flag))
        for flag in ("true", "false")
    ]

    found = findings(*products, "--source-root", stage(tmp_path / "in", ["new/a"]))

    assert [each["code"] for each in found] == ["stale-src-path"]


@pytest.mark.parametrize(
    ("folder", "expected"),
    [("x/lib64", ["wrong-arch"]), ("lib64/device/lib64", []), ("devlib/device", []), ("opp", [])],
)
def test_only_a_host_library_must_be_of_the_hosts_architecture(errors, staged, folder, expected):
    write(staged / "liba.so", shared_library(OTHER_ARCH))

    assert errors(f'value="liba.so" install_path="{folder}"') == expected


def test_a_needed_library_may_be_a_link_or_another_products(errors, staged):
    write(staged / "liba.so", shared_library(needs="libb.so"))
    assert errors('value="liba.so"') == []

    stage(staged, ["libb.so", "libb.so.1"])
    assert errors('value="liba.so"') == ["missing-library"]
    assert errors('value="liba.so"', 'value="libb.so.1" install_softlink="libb.so"') == []


def test_a_library_cut_short_is_no_crash(errors, staged):
    library = shared_library(needs="libb.so")
    for size in (0, 3, 20, 64, 200, 600, len(library) // 2):
        write(staged / "liba.so", library[:size])
        assert errors('value="liba.so" install_path="lib64"') == []


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda tree: (tree / "link").symlink_to("/etc"), "unsafe-path"),
        (lambda tree: (tree / "link").symlink_to("../../x"), "unsafe-path"),
        (lambda tree: (tree / ".git").mkdir(), "private-file"),
        (lambda tree: (tree / ".env.local").touch(), "private-file"),
        (lambda tree: os.mkfifo(tree / "pipe"), "unsupported"),
        (lambda tree: (tree / "a,b").touch(), "bad-name"),
        (lambda tree: (tree / os.fsdecode(b"\xff")).touch(), "bad-name"),
    ],
)
def test_what_a_directory_holds_is_checked_too(errors, staged, make, code):
    make(stage(staged / "tree", ["sound"]))

    assert errors('value="tree"') == [code]


def test_a_private_file_ships_if_an_entry_names_it(errors, staged):
    stage(staged, ["tree/.env"])

    assert errors('value="tree"', 'value=".env" dst_path="tree" install_path="tree"') == []


@pytest.mark.parametrize(
    ("link", "target", "leaf"),
    [
        ("a", "../secrets/key", 'value="a"'),
        ("folder", "../secrets", 'value="key" dst_path="folder"'),
        ("tree/a", "../../secrets/key", 'value="tree" dereference="true"'),
        ("tree/a", "/", 'value="tree" dereference="true"'),
    ],
)
def test_no_link_is_followed_out_of_the_staging_tree(errors, staged, tmp_path, link, target, leaf):
    stage(tmp_path, ["secrets/key", "in/tree/"])
    (staged / link).symlink_to(target)

    assert errors(leaf) == ["unsafe-path"]


def test_a_link_inside_the_staging_tree_is_followed(errors, staged):
    (stage(staged, ["liba.so.1"]) / "liba.so").symlink_to("liba.so.1")

    assert errors('value="liba.so"') == []


@pytest.mark.parametrize("attribute", ["", 'dereference="true"'])
def test_a_link_to_itself_is_only_a_link(errors, staged, attribute):
    (stage(staged / "tree", []) / "loop").symlink_to("loop")

    assert errors(f'value="tree" {attribute}') == []


def test_a_block_name_cannot_break_canns_database(errors, staged):
    stage(staged, ["a"])

    assert errors('value="a" name="x|y"') == ["bad-name"]


def test_a_file_found_in_a_directory_can_clash_with_a_listed_one(errors, staged):
    stage(staged, ["tree/a", "a"])

    assert errors('value="tree"', 'value="a" install_path="tree"') == ["duplicate-destination"]


@pytest.mark.parametrize(("attribute", "is_link"), [("", True), ('dereference="true"', False)])
def test_a_link_in_a_directory_stays_one_unless_dereferenced(attribute, is_link, staged, tmp_path):
    (stage(staged / "tree", ["a"]) / "b").symlink_to("a")
    manifest = write(tmp_path / "b.xml", block(files(f'value="tree" {attribute}')))

    invoke("package", manifest, "--staged", staged, "--output", tmp_path, "--format=tree")

    shipped = tmp_path / "delivery/payload/tree/b"
    assert (shipped.is_symlink(), shipped.read_text()) == (is_link, "a")
