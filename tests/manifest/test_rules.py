"""Each rule, with an example that breaks it and a close one that does not."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import pytest

from hccl_build.manifest.rules import SEVERITIES, UNWAIVABLE_ERRORS
from support import CHECKOUT
from support.manifests import (
    HOST,
    OTHER_ARCH,
    block,
    configured,
    directories,
    files,
    invoke,
    product,
    shared_library,
    write,
)

COMMLIB = (CHECKOUT / "packaging/CommLib.xml").read_text()
KERNEL = '<file value="dynamic_add_int8_v80.o"/>'


class Example(NamedTuple):
    manifest: str
    arguments: tuple = ()
    others: Mapping = {}  # Files beside it. A function stands for the bytes that it returns.
    command: str = "validate"

    def run(self, folder):
        (folder / "in").mkdir(parents=True)
        for name, content in {"m.xml": self.manifest, **self.others}.items():
            write(folder / name, content() if callable(content) else content)
        verbose = ["--verbose"] if self.command == "validate" else []
        return invoke(self.command, "m.xml", *self.arguments, *verbose, cwd=folder)


def body(*groups):
    return Example(block("".join(groups), attributes='install_mod="550" install_type="all"'))


def file(*leaves):
    return body(files(*leaves))


def folder(*leaves):
    return body(directories(*leaves))


def given(example, option, contents, *more):
    others = {f"in/{name}": content for name, content in contents.items()}
    return example._replace(arguments=(f"{option}=in", *more), others=others)


def staged(example, contents):
    return given(example, "--staged", contents)


def header(version):
    return body(
        '<generate_info value="v.h" install_path="" generator="version_header">'
        f"<A_VERSION>{version}</A_VERSION></generate_info>"
    )


def objects(*rows):
    return file(*(f'value="{op}_int{bits}.o"' for op, widths in rows for bits in widths))


def with_twin(name):
    twin = block(files('value="a"'), name="Twin")
    return file(f'value="{name}"')._replace(arguments=("twin.xml",), others={"twin.xml": twin})


def as_package(content):
    example = given(file('value="k.o"'), "--staged", {"k.o": content}, "--backend=cann")
    return example._replace(command="package")


def beside_host(loaded):
    example = file('value="hccl_aiv_sync_op.o"', 'value="libhcomm.so"')
    return given(example, "--delivery-dir", {"libhcomm.so": f"{loaded}.o\0"})


SOURCE = file('value="a.h" copy_type="source" src_path="repo/pkg"')
OPTIONAL_SOURCE = file('value="a.h" copy_type="source" src_path="repo/pkg" optional="true"')
LIB64 = file('value="liba.so" install_path="lib64"')
NEEDING = {"liba.so": lambda: shared_library(needs="libb.so"), "libb.so": "b"}
REFERRING = Example(product('<block name="Demo"/>'))
WILDCARD = file('value="*.h"')

RULES = {
    "ambiguous-source": [
        given(
            file('value="a" src_path="x"', f'value="a" src_path="{other}" install_path="d"'),
            "--delivery-dir",
            {"a": ""},
        )
        for other in ("y", "x")
    ],
    "bad-mode": [file('value="a" install_mod="999"'), file('value="a" install_mod="0440"')],
    "bad-name": [file('value="a,b"'), file('value="a+b"')],
    "bad-value": [file('value="a" optional="TRUE"'), file('value="a" optional="true"')],
    "bad-version": [header("8.1.RC1"), header("8.1.0-rc.1")],
    "bad-waiver": [
        body(f"<!-- hccl-build: allow odd-mode{reason} -->", files()) for reason in ("", ": why")
    ],
    "conflicting-mode": [
        folder('value="a"', f'value="a" install_mod="{mode}"') for mode in (750, 550)
    ],
    "conflicting-type": [
        folder('value="a"', f'value="a" install_type="{kind}"') for kind in ("run", "all")
    ],
    "cpu-object": [as_package(shared_library), as_package("device code")],
    "debug-file": [file('value="a" release_type="debug"'), file('value="a"')],
    "descriptor-mismatch": [file('value="a.so"', f'value="{stem}.json"') for stem in "ba"],
    "dtd-refused": [Example(f"<!DOCTYPE block>{block('')}"), Example(block(""))],
    "duplicate-destination": [
        file('value="a"', 'value="a"'),
        body(directories('value="a"', 'value="a"'), files('value="a" entity="true"')),
    ],
    "empty-directory": [
        body(directories('value="d"'), files(f'value="a" install_path="d" optional="{optional}"'))
        for optional in ("true", "false")
    ],
    "executable-data": [file('value="a.json"'), file('value="a.json" install_mod="440"')],
    "fixed-version": [file(f'value="a-{version}-any.whl"') for version in ("1", "$(ASCEND_VER)")],
    "malformed-xml": [body("<file_info>"), body("<file_info/>")],
    "manifest-too-large": [body("<!---->" * 2**22), body("<!---->")],
    "matrix-hole": [
        objects(("add", widths), ("mul", [8, 16, 32, 64]))
        for widths in ([8, 16, 32], [8, 16, 32, 64])
    ],
    "misplaced-optional": [
        given(OPTIONAL_SOURCE, "--source-root", {path: ""})
        for path in ("repo/pkg_inc/a.h", "repo/pkg_inc/b.h")
    ],
    "missing-attribute": [file(""), file('value="a"')],
    "missing-block": [REFERRING, REFERRING._replace(others={"Demo.xml": block("")})],
    "missing-file": [staged(file('value="a"'), {}), staged(file('value="a"'), {"a": ""})],
    "missing-for-host": [beside_host("hccl_aiv_new_op"), beside_host("hccl_aiv_sync_op")],
    "missing-library": [
        staged(file('value="liba.so"'), NEEDING),
        staged(file('value="liba.so"', 'value="libb.so"'), NEEDING),
    ],
    "needs-staged": [
        each._replace(command="filelist") for each in (WILDCARD, staged(WILDCARD, {"a.h": ""}))
    ],
    "no-effect": [file(f'value="a" {name}="b"') for name in ("pkg_softlink", "install_softlink")],
    "not-a-directory": [file('value="a.h"', f'value="b" install_path="{p}"') for p in ("a.h", "a")],
    "odd-mode": [file('value="a" install_mod="666"'), file('value="a" install_mod="664"')],
    "path-through-link": [
        folder('value="real" install_softlink="link"', f'value="{top}/a"')
        for top in ("link", "real")
    ],
    "ambiguous-file": [
        given(file('value="a"'), "--delivery-dir", {"one/a": "1", "two/a": other})
        for other in ("2", "1")
    ],
    "private-file": [staged(file('value="d"'), {f"d/{name}": ""}) for name in (".env", ".envoy")],
    "redundant-type": [
        file(f'value="a" install_type="{types}"') for types in ("run;devel;docker", "run;devel")
    ],
    "reserved-path": [
        file(f'value="{name}" install_path="share/info/demo"') for name in ("RECORD", "NOTES")
    ],
    "shared-path": [with_twin("a"), with_twin("b")],
    "space-in-name": [file('value="a b"'), file('value=" a "')],
    "stale-src-path": [
        given(SOURCE, "--source-root", {"repo/pkg_inc/a.h": ""}, *mending)
        for mending in ([], ["--map-source=repo/pkg=repo/pkg_inc"])
    ],
    "stray-text": [body('file value="a"/>'), body('<!-- file value="a"/> -->')],
    "undeclared-parent": [folder('value="a/b"'), folder('value="a"', 'value="a/b"')],
    "uneven-mode": [
        file(*(f'value="{n}.so"' for n in "abc"), f'value="d.so" install_mod="{mode}"')
        for mode in (440, 550)
    ],
    "unexpanded-wildcard": [
        Example(configured(f"<expand_asterisk>{on}</expand_asterisk>", files('value="*.so"')))
        for on in ("false", "true")
    ],
    "unknown-attribute": [file(f'value="a" {name}="440"') for name in ("mod", "install_mod")],
    "unknown-element": [body("<files/>"), body("<file_info/>")],
    "unknown-install-type": [file(f'value="a" install_type="{kind}"') for kind in ("rnu", "run")],
    "unknown-kernel": [
        Example(COMMLIB.replace(KERNEL, KERNEL + '<file value="theirs.o"/>')),
        file('value="theirs.o"'),
    ],
    "unknown-variable": [file('value="$(TARGET)"'), file('value="$(TARGET_ENV)"')],
    "unlisted-file": [staged(file(), {"a": ""}), staged(file('value="a"'), {"a": ""})],
    "unlisted-kernel": [
        Example(
            product('<block name="packaging/CommLib"/>'),
            ("--project=.",),
            {"packaging/CommLib.xml": text},
        )
        for text in (COMMLIB.replace(KERNEL, ""), COMMLIB)
    ],
    "unused-source-root": [
        given(OPTIONAL_SOURCE, "--source-root", contents) for contents in ({}, {"repo/pkg/a.h": ""})
    ],
    "unmatched-wildcard": [staged(WILDCARD, {}), staged(WILDCARD, {"a.h": ""})],
    "unnamed-group": [body("<dir_info/>"), body('<dir_info value="module"/>')],
    "unsafe-path": [file(f'value="a" install_path="{path}"') for path in ("x/../..", "x/..y")],
    "unsupported": [
        file(f'value="a" install_own="{owner}"') for owner in ("root:root", "$username:$usergroup")
    ],
    "unsupported-host": [beside_host("hccl_aiv_op_ascend910B"), beside_host("hccl_aiv_sync_op")],
    "unused-source-map": [
        given(SOURCE, "--source-root", {"repo/pkg/a.h": ""}, f"--map-source={start}=repo")
        for start in ("rep", "repo")
    ],
    "wider-than-parent": [
        body(directories(f'value="d" install_type="{kind}"'), files('value="a" install_path="d"'))
        for kind in ("run", "all")
    ],
    "wrong-arch": [
        staged(LIB64, {"liba.so": lambda: shared_library(OTHER_ARCH)}),
        staged(LIB64, {"liba.so": lambda: shared_library(HOST)}),
    ],
}


def documented_rules():
    """Each code's severity, from the heading that it stands under."""
    text = (CHECKOUT / "docs/manifests.md").read_text()
    sections = re.findall(r"^### (Error|Warning|Note)s\n(.*?)(?=^#|\Z)", text, re.M | re.S)
    return {
        code: (severity.lower(), bool(firm))
        for severity, section in sections
        for code, firm in re.findall(r"^\| `([a-z-]+)`( \*)? \|", section, re.M)
    }


def test_every_rule_has_examples_and_a_line_in_the_docs():
    assert RULES.keys() == SEVERITIES.keys()
    assert documented_rules() == {
        code: (severity, code in UNWAIVABLE_ERRORS) for code, severity in SEVERITIES.items()
    }


@pytest.mark.parametrize("code", RULES)
def test_a_rule_tells_its_two_examples_apart(code, tmp_path):
    severity, _ = documented_rules()[code]
    failing, passing = (each.run(tmp_path / str(n)) for n, each in enumerate(RULES[code]))

    assert re.search(rf"{severity}\[{code}\]: .+\n  help: .+", failing.stderr), failing.stderr
    assert failing.exit_code == (severity == "error")
    assert f"[{code}]" not in passing.stderr
    assert passing.exit_code == 0, passing.stderr
