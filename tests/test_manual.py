"""The README's commands work as they stand, and the manual's links lead somewhere."""

import os
import re
import subprocess

import pytest

from support import CHECKOUT, copy_of_checkout, hccl_build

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


@pytest.mark.usefixtures("main_job")  # It fills the cache, with objects and with passes.
def test_the_readmes_commands_run(tmp_path):
    """They use this checkout's .venv, which saves installing every package again."""
    for name in ("examples", "packaging", "scripts"):
        (tmp_path / name).symlink_to(CHECKOUT / name)
    inherited = {name: value for name, value in os.environ.items() if "PYTEST" not in name}

    result = subprocess.run(
        ["sh", "-ec", "".join(blocks("sh"))],
        cwd=tmp_path,
        env={**inherited, "PYTEST_ADDOPTS": "tests/test_capacity.py"},  # Not this test again.
        capture_output=True,
        text=True,
    )

    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.endswith("".join(f"rank {rank}: {1 + 2 + 3 + 4}\n" for rank in range(4)))
    assert "example_add" in (tmp_path / "report.html").read_text()


def test_a_script_sets_up_a_fresh_checkout_once(tmp_path):
    checkout = copy_of_checkout(tmp_path)
    command, env = [checkout / "scripts/hccl-build", "doctor"], os.environ | {"PIP_COMPILE": "0"}

    first, second = (
        subprocess.run(command, env=env, capture_output=True, text=True) for _ in range(2)
    )

    assert first.returncode == 0, first.stdout + first.stderr
    assert f"built-in data {checkout}\n" in first.stdout
    assert (second.stdout, second.stderr) == (first.stdout, "")


def test_the_custom_collective_is_right_and_races_without_its_wait(tmp_path):
    def run(text):
        (tmp_path / "gather.asc").write_text(text)
        built = hccl_build("cc", "gather.asc", "--soc=910B1", "-o", "gather", cwd=tmp_path)
        assert built.returncode == 0, built.stderr
        return subprocess.run([tmp_path / "gather"], capture_output=True, text=True)

    example = (CHECKOUT / "examples/all_gather.asc").read_text()
    right, racing = run(example), run(re.sub(".*// Delete this.*", "", example))

    assert (right.returncode, right.stderr) == (0, "")
    assert sorted(right.stdout.splitlines()) == [f"rank {rank}: 1 2 3 4" for rank in range(4)]
    assert racing.returncode == 1
    assert "error[rank-race]" in racing.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_heading(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    table = prose(README).partition("## Documentation")[2]

    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in table] == []
