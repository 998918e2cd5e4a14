import pytest
from msgspec.structs import replace

from hccl_build.manifest.plan import Arch
from support import CHECKOUT, shared
from support.manifests import block, directories, files, incumbent_rows, plan_of, product, write


def as_row(operation, entry, staged):
    return operation, staged, str(entry.path), entry.mode, entry.install_types, entry.links


def test_the_spec_resolves_as_the_incumbent_resolves_it():
    expected = [
        (
            row["operation"],
            row["relative_path_in_pkg"],
            row["relative_install_path"],
            int(row["permission"], 8),
            set(row["install_type"].replace("all", "run;devel;docker").split(";")),
            tuple(link for link in row["softlink"].split(";") if link != "NA"),
        )
        for row in incumbent_rows()
    ]

    plan = plan_of(shared("spec/CommLib.xml"))

    assert expected == [
        *(as_row("mkdir", entry, "NA") for entry in plan.directories),
        *(as_row("copy", f, f"{f.staged_folder}/{f.name}") for f in plan.files),
    ]


@pytest.mark.parametrize("arch", Arch)
def test_our_block_equals_the_spec_with_its_stale_source_path_mended(arch, tmp_path):
    spec = shared("spec/CommLib.xml").read_text().replace("hcomm/pkg/hccl", "hcomm/pkg_inc/hccl")

    def entries(path):
        plan = plan_of(path, arch)
        everything = sorted([*plan.directories, *plan.files], key=lambda entry: entry.path)
        return [replace(entry, origin=None, written={}) for entry in everything]

    ours = entries(CHECKOUT / "packaging/CommLib.xml")

    assert ours == entries(write(tmp_path / "spec.xml", spec))
    assert len(ours) == 19 + 212


@pytest.mark.parametrize(("name", "mandatory"), [("hcomm", 208), ("hcomm-cpu", 151)])
def test_kernels_are_mandatory_in_both_products(name, mandatory):
    plan = plan_of(CHECKOUT / f"packaging/{name}.xml")

    assert sum(not file.optional for file in plan.files) == mandatory
    assert not any(file.optional for file in plan.files if file.path.endswith(".o"))


@pytest.mark.parametrize("levels", range(1, 6))
def test_the_innermost_value_wins(levels, tmp_path):
    info, reference, root, group, leaf = (
        f'install_mod="40{level}"' if level <= levels else "" for level in range(1, 6)
    )
    body = f'<file_info {group}><file value="a" {leaf}/></file_info>'
    write(tmp_path / "Demo.xml", block(body, attributes=f'install_type="run" {root}'))
    path = write(tmp_path / "p.xml", product(f'<block name="Demo" {reference}/>', attributes=info))

    assert [file.mode for file in plan_of(path).files] == [0o400 + levels]


def test_attributes_of_a_product_reach_its_own_entries_only(tmp_path):
    write(tmp_path / "Demo.xml", block(files('value="theirs"')))
    own = files('value="own"')
    text = f"""<config name="p" install_path="x" install_mod="440" install_type="run">
        <block_info><block name="Demo"/></block_info>{own}</config>"""

    plan = plan_of(write(tmp_path / "p.xml", text))

    assert [str(file.path) for file in plan.files] == ["x/own", "theirs"]


def test_dst_path_outside_a_block_is_a_prefix(tmp_path):
    write(tmp_path / "Demo.xml", block(files('value="a" dst_path="lib"', 'value="b"')))
    path = write(tmp_path / "p.xml", product('<block name="Demo"/>', attributes='dst_path="out"'))

    assert [file.staged_folder for file in plan_of(path).files] == ["out/lib", "out/"]


def test_variables_are_replaced(tmp_path):
    body = directories('value="$(TARGET_ENV)/$(OS_NAME)$(OS_VER)/$(ARCH)/$(ASCEND_VER)"')

    plan = plan_of(write(tmp_path / "b.xml", block(body)), Arch.AARCH64)

    assert str(plan.directories[0].path) == "aarch64-linux/linux/aarch64/1.2.3"


def test_only_the_last_part_of_a_file_value_counts(tmp_path):
    plan = plan_of(write(tmp_path / "b.xml", block(files('value="x/a.h" install_path="inc"'))))

    assert str(plan.files[0].path) == "inc/a.h"


def test_a_bare_block_is_a_product_of_its_own_name(tmp_path):
    plan = plan_of(write(tmp_path / "other.xml", block("", name="MyLib")))

    assert (plan.settings.func_name, list(plan.blocks)) == ("mylib", ["MyLib"])


def test_a_block_is_looked_for_beside_its_product_then_among_the_modules(tmp_path):
    write(tmp_path / "demo/A.xml", block(files('value="beside"')))
    write(tmp_path / "module/ascend/A.xml", block(files('value="hidden"')))
    write(tmp_path / "module/ascend/B.xml", block(files('value="module"')))
    path = write(tmp_path / "demo/demo.xml", product('<block name="A"/><block name="B"/>'))

    assert [file.name for file in plan_of(path).files] == ["beside", "module"]
