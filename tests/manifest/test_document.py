import pytest

from hccl_build.diagnostics import UserError
from support.manifests import block, files, plan_of, product, write

CLEAN = block(files('value="说明.txt" install_type="run;devel" copy_type="source"'))


def declared(encoding):
    return f'<?xml version="1.0" encoding="{encoding}"?>{CLEAN}'.encode(encoding)


def refusal(path):
    with pytest.raises(UserError) as error:
        plan_of(path)
    return [diagnostic.code for diagnostic in error.value.diagnostics]


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "gbk": declared("GBK"),
    "utf-16": declared("UTF-16"),
    "comments": CLEAN.replace("<file ", "<!-- note --><?editor fold?><file "),
    "spaces": CLEAN.replace('="', '=" ').replace("run;devel", "run ; devel; "),
    "letter case": CLEAN.replace("run;devel", "Run;DEVEL").replace("source", "Source"),
    "schema hint": CLEAN.replace(
        "<block ",
        '<block xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
        ' xsi:noNamespaceSchemaLocation="manifest.xsd" ',
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(form, tmp_path):
    clean = plan_of(write(tmp_path / "b.xml", CLEAN))

    assert plan_of(write(tmp_path / "b.xml", SAVED[form])) == clean
    assert clean.files[0].name == "说明.txt"


@pytest.mark.parametrize("content", [b"", CLEAN.encode("gbk"), CLEAN[:-5], block("&unknown;")])
def test_malformed_xml_is_refused(content, tmp_path):
    assert refusal(write(tmp_path / "b.xml", content)) == ["malformed-xml"]


def test_a_root_of_another_kind_is_refused(tmp_path):
    assert refusal(write(tmp_path / "b.xml", "<html/>")) == ["unknown-element"]


@pytest.mark.parametrize(
    "doctype", ["block", 'block SYSTEM "absent.dtd"', 'block [<!ENTITY mode "440">]']
)
def test_a_dtd_is_refused(doctype, tmp_path):
    assert refusal(write(tmp_path / "b.xml", f"<!DOCTYPE {doctype}>{CLEAN}")) == ["dtd-refused"]


def test_blocks_count_towards_the_size_limit(tmp_path):
    write(tmp_path / "Big.xml", block("<!-- padding -->" * 2**18))  # 4 MiB

    assert plan_of(write(tmp_path / "p.xml", product('<block name="Big"/>' * 3))).diagnostics == ()
    assert refusal(write(tmp_path / "p.xml", product('<block name="Big"/>' * 5))) == [
        "manifest-too-large"
    ]


@pytest.mark.parametrize("body", ["<file/>" * 100_001, "<a/>" * 300_000], ids=["files", "others"])
def test_too_many_elements_are_refused_without_being_checked(body, tmp_path):
    assert refusal(write(tmp_path / "b.xml", block(body))) == ["manifest-too-large"]


def test_inherited_links_count_towards_the_entry_limit(tmp_path):
    links = ";".join("x" * 500)
    attributes = f'install_mod="440" install_type="run" install_softlink="{links}"'
    text = block(files(*['value="a"'] * 200), attributes=attributes)

    assert refusal(write(tmp_path / "b.xml", text)) == ["manifest-too-large"]


@pytest.mark.parametrize("depth", [500, 60], ids=["too deep", "too many folders"])
def test_deep_paths_are_refused_without_being_checked(depth, tmp_path):
    leaves = (f'value="f" install_path="d{n}{"/a" * depth}"' for n in range(2000))

    assert refusal(write(tmp_path / "b.xml", block(files(*leaves)))) == ["manifest-too-large"]
