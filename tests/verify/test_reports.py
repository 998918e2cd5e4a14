"""The JUnit and HTML reports of one run, in which one object races and one is sound."""

from pathlib import Path

import pytest
from lxml import etree, html

from support.workshop import Workshop, line_of

RACING, SOUND = "example_add_float32_950", "MemSet_dynamic_AtomicAddrClean_1_ascend910"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    workshop = Workshop(tmp_path_factory.mktemp("reports") / "<b>&中")
    workshop.init_with_add_only()
    (workshop.project / "kernels/catalog.toml").unlink()
    header = workshop.edit("kernels/example/add.h", "WaitFor<HardEvent::V_MTE3>(pipe);", "")
    result = workshop.run("verify", RACING, SOUND, "--junit=out/j.xml", "--html=out/r.html")
    assert result.returncode == 1
    sides = [line_of(header, "C::Add("), line_of(header, "DataCopyPad(TensorAt<T>(sum)")]
    return workshop.folder / "out", sides


def test_junit_has_a_test_for_each_entry_and_both_sides_of_the_race(run):
    folder, sides = run

    report = etree.parse(folder / "j.xml").getroot()

    assert (report.get("tests"), report.get("failures")) == ("2", "1")
    (failure,) = report.xpath(f"testsuite[@name='{RACING}.o']/testcase/failure")
    assert failure.get("type") == "pipe-race"
    assert all(side in failure.text for side in sides)


def test_the_page_leads_from_the_matrix_to_the_two_marked_accesses(run):
    folder, sides = run

    page = html.parse(folder / "r.html")

    assert page.xpath("//table[@class='matrix']//tr[th='memset']/td[@class='good']/text()") == ["5"]
    (link,) = page.xpath("//table[@class='matrix']//tr[th='example_add']//a/@href")
    marked = page.xpath(f"//section[@id='{link[1:]}']//td[@class='marked']")
    assert [cell.get("title").rpartition(" at ")[2] for cell in marked] == sides
    assert [cell.xpath("string(../th[last()])") for cell in marked] == ["V", "MTE3"]


def test_the_page_shows_the_source_line_of_each_side(run):
    folder, sides = run

    lines = html.parse(folder / "r.html").xpath("//section[@id='failure-1']//span[@class='here']")

    places = [side.rsplit(":", 1) for side in sides]
    assert {line.text_content() for line in lines} == {
        number + Path(file).read_text().splitlines()[int(number) - 1] for file, number in places
    }


def test_the_page_needs_no_other_file_and_shows_paths_as_text(run):
    page = html.parse(run[0] / "r.html")

    assert page.xpath("//@src | //link | //script | //b") == []
    assert "<b>&中" in page.getroot().text_content()


def test_a_run_that_stops_early_leaves_no_older_verdict(lab):
    reports = [lab.folder / name for name in ("junit.xml", "page.html")]
    lab.run("verify", SOUND, "--junit", reports[0], "--html", reports[1]).check_returncode()
    lab.write("templates/memset.cpp.j2", "not C++")

    result = lab.run("verify", SOUND, "--junit", reports[0], "--html", reports[1])

    assert result.returncode == 1
    assert not any(report.exists() for report in reports)
