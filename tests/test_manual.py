"""The README's commands work as they stand, and the manual's links lead somewhere."""

import os
import re
import subprocess

import pytest

from support import CHECKOUT, copy_of_checkout

README = CHECKOUT / "README.md"
PAGES = [README, *sorted(CHECKOUT.glob("docs/*.md"))]
CODE_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(language):
    return [text for kind, text in CODE_BLOCK.findall(README.read_text()) if kind == language]


def prose(page):
    return CODE_BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.usefixtures("main_job")  # It fills the cache.
def test_the_readmes_commands_run_in_a_fresh_checkout(tmp_path):
    checkout = copy_of_checkout(tmp_path)
    inherited = {name: value for name, value in os.environ.items() if "PYTEST" not in name}

    result = subprocess.run(
        ["sh", "-ec", "".join(blocks("sh"))],
        cwd=checkout,
        env={**inherited, "PYTEST_ADDOPTS": "tests/test_capacity.py"},  # Not this test again.
        capture_output=True,
        text=True,
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.endswith("".join(f"rank {rank}: {1 + 2 + 3 + 4}\n" for rank in range(4)))
    assert "example_add" in (checkout / "report.html").read_text()


def test_the_readme_quotes_the_example():
    (quoted,) = blocks("c")

    example = (CHECKOUT / "examples/all_reduce.c").read_text()
    assert "".join(quoted.split()) in "".join(example.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_heading(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}) |" not in prose(README)] == []
