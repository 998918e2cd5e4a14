"""`filelist`, and the copies of CANN's lists that a package carries."""

import csv
import hashlib

import pytest

from support import shared
from support.manifests import (
    PRODUCTS,
    block,
    configured,
    directories,
    files,
    invoke,
    real_product,
    stage,
    stage_commlib,
    stage_product,
    write,
)


def commlib_product(folder):
    write(folder / "CommLib.xml", shared("spec/CommLib.xml").read_bytes())
    return write(folder / "p.xml", shared("oracles/commlib/commlib-product.xml").read_bytes())


@pytest.fixture
def rows(tmp_path):
    """Some columns of a manifest's rows, but for the last, which is RECORD's."""

    def rows(manifest, staged, *columns):
        path = write(tmp_path / "m.xml", manifest)
        result = invoke(
            "filelist", path, "--arch=aarch64", "--staged", stage(tmp_path / "in", staged)
        )
        assert result.exit_code == 0, result.stderr
        *listed, _ = csv.DictReader(result.stdout.splitlines())
        return [" ".join(row[column] for column in columns) for row in listed]

    return rows


@pytest.mark.parametrize("name", PRODUCTS)
def test_a_real_products_list_is_the_incumbents(name, tmp_path):
    expected = shared(f"oracles/products/{name}/filelist.csv").read_bytes()
    arguments = [
        real_product(name),
        "--arch=x86_64",
        "--package-version=9.2.0",
        "--staged",
        stage_product(tmp_path / "in", name),
    ]

    listed = invoke("filelist", *arguments)
    packaged = invoke("package", *arguments, "--format=tree", "--output", tmp_path)

    assert listed.stdout_bytes == expected
    [records] = tmp_path.glob("delivery/payload/share/info/*")
    assert (records / "script/filelist.csv").read_bytes() == expected
    for result in (listed, packaged):
        assert "error[" not in result.stderr
        assert ("warning[unknown-attribute]" in result.stderr) == (name == "hccl")


@pytest.mark.parametrize("bare", [False, True])
@pytest.mark.parametrize(("arch", "top"), [("x86_64", b"x86_64"), ("aarch64", b"aarch64")])
def test_the_specs_list_is_the_incumbents(arch, top, bare, tmp_path):
    manifest = shared("spec/CommLib.xml") if bare else commlib_product(tmp_path)
    expected = shared("oracles/commlib/filelist.csv").read_bytes().replace(b"x86_64", top)

    assert invoke("filelist", manifest, "--arch", arch).stdout_bytes == expected


def test_a_package_carries_the_incumbents_record_and_its_version(tmp_path):
    options = ["--arch=x86_64", "--package-version=9.2.0", "--tag=B1_20260131_235959000"]
    staged = stage_commlib(tmp_path / "in")

    invoke("package", commlib_product(tmp_path), "--staged", staged, "--output", tmp_path, *options)

    records = tmp_path / "delivery/payload/share/info/commlib"
    assert (records / "RECORD").read_bytes() == shared("oracles/commlib/RECORD").read_bytes()
    assert (records / "version.info").read_text() == (
        "Version=9.2.0\nversion_dir=cann\ntimestamp=20260131_235959000\n"
    )


def test_wildcards_are_sorted_and_leave_out_what_is_excluded_or_hidden(rows):
    manifest = block(files('value="*.h" exclude="c.h; d.h"', 'value="none*"'))

    listed = rows(manifest, ["b.h", "B.h", "a.h", "c.h", ".e.h", "f.c"], "relative_install_path")

    assert listed == ["B.h", "a.h", "b.h"]


def test_an_optional_file_has_a_row_only_if_it_is_staged(rows):
    manifest = block(files('value="a" optional="true"', 'value="b" optional="true"', 'value="c"'))

    assert rows(manifest, ["b"], "relative_install_path") == ["b", "c"]


def test_a_directory_is_expanded_unless_it_is_an_entity(rows):
    manifest = block(files('value="tree" subdir_mod="750"', 'value="whole" entity="true"'))
    columns = ("module", "operation", "relative_install_path", "permission")

    assert rows(manifest, ["tree/sub/b", "tree/a", "whole/c"], *columns) == [
        "tree mkdir tree 750",
        "tree mkdir tree/sub 750",
        "NA copy tree 550",
        "NA copy_entity whole 550",
        "NA del tree/a 550",
        "NA del tree/sub/b 550",
    ]


def test_rename_changes_both_paths(rows):
    manifest = block(files('value="a" rename="b" dst_path="d" install_path="i"'))

    assert rows(manifest, ["d/a"], "relative_path_in_pkg", "relative_install_path") == ["d/b i/b"]


def test_a_configurable_file_has_its_digest(rows):
    listed = rows(block(files('value="a" configurable="true"')), ["a"], "configurable", "hash")

    assert listed == [f"TRUE {hashlib.sha256(b'a').hexdigest()}"]


def test_features_and_chips_add_to_the_references(rows, tmp_path):
    write(tmp_path / "Demo.xml", block(files('value="a" feature="z;b" chip="c"', 'value="b"')))
    manifest = configured("", '<block_info><block name="Demo" feature="m"/></block_info>')

    assert rows(manifest, ["a", "b"], "feature", "chip") == ["b;m;z c", "m all"]


def test_parallel_sorts_copies_and_folds_those_within_another(rows):
    body = files('value="z"', 'value="b" install_path="d" dst_path="d"', 'value="d"')

    listed = rows(
        configured("<parallel>true</parallel>", body),
        ["z", "d/b"],
        "operation",
        "relative_path_in_pkg",
    )

    assert listed == ["mkdir NA", "del NA", "copy d", "del d/b", "copy z"]


def test_copy_all_stages_files_where_they_are_installed(rows):
    manifest = configured(
        "<copy_all>Y</copy_all>", files('value="a" dst_path="d" install_path="i"')
    )

    assert rows(manifest, ["i/a"], "relative_path_in_pkg") == ["i/a"]


def test_a_folder_with_a_link_into_the_architectures_is_common_too(rows):
    body = directories('value="bin"', 'value="etc"') + files(
        'value="a" install_path="$(TARGET_ENV)" install_softlink="bin/a"'
    )

    assert rows(block(body), ["a"], "is_common_path") == ["YY", "N", "Y"]


def test_only_run_and_all_are_in_docker(rows):
    kinds = ["run", "all", "docker", "devel"]
    manifest = block(files(*(f'value="{kind}" install_type="{kind}"' for kind in kinds)))

    assert rows(manifest, kinds, "is_in_docker") == ["TRUE", "TRUE", "FALSE", "FALSE"]


@pytest.mark.parametrize(
    ("leaf", "stops"),
    [
        ('value="a" install_mod="999"', False),
        ('value="a" instal_mod="440"', False),
        ('value="a" install_path="../x"', False),
        ('value="$(NOTHING)"', True),
        ('value="a,b"', True),
    ],
)
def test_the_list_stops_only_for_a_row_that_cannot_be_written(leaf, stops, tmp_path):
    result = invoke("filelist", write(tmp_path / "m.xml", block(files(leaf))))

    assert f"m.xml:2: {'error' if result.exit_code else 'warning'}[" in result.stderr
    assert (result.exit_code, len(result.stdout.splitlines())) == ((1, 0) if stops else (0, 3))
