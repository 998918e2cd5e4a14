"""deb and rpm packages among others: their names, what they need, and what they share."""

import re
import subprocess
from pathlib import Path

import pytest

from support import program
from support.installing import package
from support.manifests import block, directories, files, invoke, stage, write
from support.releases import one, released, tool, wheel

PUBLISHER = ("--maintainer=A Team <a@example.org>", "--license=MIT", "--url=https://example.org")
BOTH = "--format=deb,rpm"


@pytest.fixture(scope="module")
def products(tmp_path_factory):
    """Each differs from the others in a shared file and a folder's mode. One has a set_env.sh."""
    found = {}
    for name, mode in [("one", 550), ("two", 750), ("own", 750)]:
        folder = tmp_path_factory.mktemp(name)
        write(folder / "Base.xml", block(files('value="path.cfg" install_mod="440"'), "Base"))
        body = directories(f'value="lib" install_softlink="lib64" install_mod="{mode}"')
        body += '<block_info><block name="Base"/></block_info>'
        contents = {"path.cfg": name}
        if name == "own":
            body += files('value="set_env.sh" install_mod="440"')
            contents["set_env.sh"] = "its own"
        options = [BOTH, "--prefix=/opt/a", "--shared-block=Base", *PUBLISHER]
        found[name] = released(folder, name, *options, body=body, contents=contents)
    return found


@pytest.mark.parametrize("order", ["one two", "two own", "own one"])
def test_any_two_products_install_together_and_each_can_go(products, manager, order):
    first, second = order.split()
    root = manager.root / "opt/a/cann"

    for name in (first, second):
        manager.install(*products[name].glob(f"*.{manager.suffix}"))

    expected = "its own" if "own" in order else "ASCEND_HOME_PATH='/opt/a/cann'"
    assert expected in (root / "set_env.sh").read_text()
    assert manager.faults() == ""
    manager.remove(one(products[first], f"cann-{first}*.{manager.suffix}"))
    assert [path.name for path in (root / "lib64").iterdir()] == [f"lib{second}.so"]
    assert (root / "path.cfg").read_text() == second
    everything = {path.name: path for n in (first, second) for path in products[n].iterdir()}
    rest = [p for n, p in everything.items() if n.endswith(manager.suffix) and first not in n]
    manager.remove(*rest)
    assert not root.exists()


def test_a_shared_block_that_is_packaged_by_itself_keeps_its_files(tmp_path):
    manifest = write(tmp_path / "b.xml", block(files('value="a.cfg"'), "EngineeringFiles"))

    package(manifest, stage(tmp_path / "in", ["a.cfg"]), tmp_path / "out", "--format=deb")

    deb = one(tmp_path, "out/dist/cann-engineeringfiles*.deb")
    assert "/cann/a.cfg" in tool("dpkg-deb", "--contents", deb)
    assert tool("dpkg-deb", "--field", deb, "Depends").strip() == ""


def test_rpm_refuses_a_shared_name_that_its_script_would_misread(tmp_path):
    program("rpmbuild")
    tree = files('value="tree" entity="true"')
    manifest = write(tmp_path / "b.xml", block(tree, "EngineeringFiles"))
    staged = stage(tmp_path / "in", ["tree/a\\n"])

    result = invoke("package", manifest, "--staged", staged, "--format=rpm", cwd=tmp_path)

    assert "error[unsupported]" in result.stderr


def test_they_provide_canns_name_and_declare_what_they_need(tmp_path):
    ranges = {"runtime": "9.2", "ops_base": ">=8.5, <=9.1", "old": "<8"}
    info = "".join(f'required_package_{name}_version="{text}"\n' for name, text in ranges.items())
    contents = {"lib/libops_x.so": Path(program("dash")).read_bytes()}
    settings = "<chip_name>950</chip_name>"

    dist = released(
        tmp_path,
        "ops_x",
        BOTH,
        *PUBLISHER,
        info=f"Version=3\n{info}",
        contents=contents,
        settings=settings,
    )

    control = tool("dpkg-deb", "-f", one(dist, "cann-950-ops-x*.deb"))
    glibc = re.findall(r"GLIBC_2\.(\d+)", tool("objdump", "-p", program("dash")))
    assert {
        "Depends: npu-runtime (>= 9.2), ops-base (>= 8.5), ops-base (<< 9.2), old (<< 8), "
        f"libc6 (>= 2.{max(map(int, glibc))})",
        "Provides: ops-x (= 3)",
        "Maintainer: A Team <a@example.org>",
        "Homepage: https://example.org",
    } <= set(control.splitlines())
    query = "--qf=%{LICENSE} %{URL}\n"
    facts = tool("rpm", "-qp", "--requires", "--provides", query, one(dist, "*.rpm")).splitlines()
    assert {
        "npu-runtime >= 9.2",
        "ops-base < 9.2",
        "libc.so.6()(64bit)",
        f"libc.so.6(GLIBC_2.{glibc[0]})(64bit)",
        "ops-x = 3-1",
        "MIT https://example.org",
    } <= set(facts)


def test_an_upgrade_outdates_pythons_bytecode(manager, tmp_path):
    name, dates = "demo-1-py3-none-any.whl", set()
    for version in "12":
        contents = {name: wheel("demo", {"demo.py": f"version = {version}"})}
        options = [f"--format={manager.suffix}", f"--package-version={version}"]
        dist = released(
            tmp_path / version, "demo", *options, body=files(f'value="{name}"'), contents=contents
        )
        manager.install(*dist.glob(f"*.{manager.suffix}"))
        dates.add(one(manager.root, "**/demo.py").stat().st_mtime)

    assert len(dates) == 2


@pytest.mark.parametrize(
    ("linter", "pattern", "allowed"),
    [
        ("lintian", "*.deb", r".*-(in-usr-local|in-unusual-dir|perm)|executable-not-elf-or-script"),
        # The sample is not signed and has no machine code, and Debian's rpmlint knows no licence.
        (
            "rpmlint",
            "*.rpm",
            r".*-(in-usr-local|perm|shebang)|no-(signature|binary)|invalid-license",
        ),
    ],
)
def test_linters_report_only_the_path_and_modes_that_cann_dictates(
    tmp_path, linter, pattern, allowed
):
    dist = released(tmp_path, "demo", BOTH, *PUBLISHER)

    command = [program(linter), *dist.glob(pattern)]
    report = subprocess.run(command, capture_output=True, text=True, check=False).stdout

    tags = set(re.findall(r"^(?:[EW]: \S+|\S+ [EW]:) (\S+)", report, re.MULTILINE))
    assert tags
    assert {tag for tag in tags if not re.fullmatch(allowed, tag)} == set()
