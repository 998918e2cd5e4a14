"""A product's name, version and Python parts, where its files come from, and its evidence."""

import hashlib
import json
from tempfile import TemporaryDirectory

import pytest
from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from support.installing import AT_P, file_names, listing
from support.manifests import HOST, OTHER_ARCH, configured, files, invoke, stage, write
from support.releases import one, release, released, tool, wheel, zipped

KERNEL = "dynamic_add_int8_v80.o"
WHEEL = "demo-1-py3-none-any.whl"
LISTED_WHEEL = files(f'value="{WHEEL}" install_path="lib"')
PUBLISHER = ("--maintainer=A Team <a@example.org>", "--license=MIT", "--url=https://example.org")


def described(folder, *options, **product):
    result = release(folder, "demo", "--json", *options, **product)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    "info", ["Version=3.4.5\n", "\ufeffversion = 3.4.5 \r\n", 'x=1\n\nVersion="3.4.5"']
)
def test_the_version_is_that_of_the_listed_version_info(tmp_path, info):
    package = described(tmp_path, settings="<func_name>my-ops</func_name>", info=info)

    assert (package["name"], package["version"]) == ("my-ops", "3.4.5")


@pytest.mark.parametrize(
    ("info", "fault"),
    [
        ("version_dir=cann\n", "error[missing-version]"),
        ("Version=1".encode("utf-16"), "version.info: error[bad-version]: this is not UTF-8"),
        ("Version=3 4\n", "version.info:1: error[bad-version]"),
        ('Version=1\nrequired_package_a_version="new"', "version.info:2: error[bad-version]"),
    ],
)
def test_supplied_files_never_get_the_tools_version(tmp_path, info, fault):
    result = release(tmp_path, "demo", info=info)

    assert (result.exit_code, (tmp_path / "out").exists()) == (1, False)
    assert fault in result.stderr


def test_an_option_wins_over_the_projects_setting(tmp_path):
    settings = '[package]\nversion = "7.0"\nlicense = "MIT"\nurl = "https://a.example"\n'
    write(tmp_path / "kernels/catalog.toml", f'format = 1\nblock = "CommLib"\n{settings}')

    dist = released(tmp_path, "demo", "--project=.", "--url=https://b.example", info="")

    product = json.loads(one(dist, "*.cdx.json").read_text())["metadata"]["component"]
    assert (product["version"], product["licenses"]) == ("7.0", [{"expression": "MIT"}])
    assert product["externalReferences"][0]["url"] == "https://b.example"


@pytest.mark.parametrize(
    "option",
    [
        *("--prefix=opt", "--prefix=/a/../b", "--license=a\nB: c", "--url=x", "--url=http://a/\\"),
        *("--maintainer=me", "--maintainer=\udcb0 <a@b>", "--maintainer=a <a@b\x01>"),
    ],
)
def test_a_setting_that_a_package_could_not_carry_is_refused(tmp_path, option):
    assert "error[bad-value]" in release(tmp_path, "demo", option).stderr


@pytest.mark.parametrize(
    ("options", "chip"),
    [([], "910b"), (["--soc=950"], "950"), (["--chip-name=ascend910_93"], "A3")],
)
def test_the_chip_in_the_name_can_be_chosen(tmp_path, options, chip):
    package = described(tmp_path, *options, settings="<chip_name>910b</chip_name>")

    assert package["full_name"] == f"cann-{chip}-demo"


def test_the_architecture_is_the_staged_trees(tmp_path):
    assert described(tmp_path, contents={f"{OTHER_ARCH}-linux/a": ""})["arch"] == OTHER_ARCH


def test_a_delivery_folder_is_searched_at_any_depth(tmp_path):
    leaves = files('value="liba.so"', 'value="plugin*.so"', 'value="version.info"')
    write(tmp_path / "p.xml", configured("<expand_asterisk>true</expand_asterisk>", leaves))
    write(stage(tmp_path / "build", ["src/liba.so", "x/plugin1.so"]) / "version.info", "Version=2")
    command = ["package", "p.xml", "--delivery-dir=build"]

    assert "demo 2 for" in invoke(*command, cwd=tmp_path).stdout
    assert (tmp_path / "build/cpu/delivery/payload/plugin1.so").is_file()
    write(tmp_path / "build/src/liba.so", "newer")  # Our own outputs are no rivals.
    stage(tmp_path / "build", [".lock", "cpu/objects/", "cpu/library/liba.so"])
    assert invoke(*command, cwd=tmp_path).exit_code == 0

    write(tmp_path / "build/old/liba.so", "older")
    assert "both build/old/liba.so and build/src/liba.so" in invoke(*command, cwd=tmp_path).stderr


def test_wheels_are_importable_verified_and_removed_without_pip(user, folder):
    script = {"demo-1.dist-info/entry_points.txt": "[console_scripts]\ngreet = demo:main\n"}
    contents = {
        WHEEL: wheel("demo", {"demo/__init__.py": "def main(): print('hello')", **script}),
        "extra/other-1-py3-none-any.whl": zipped({"other.py": ""}),
    }
    copy_all = "<copy_all>true</copy_all>"
    contents[f"lib/{WHEEL}"] = contents.pop(WHEEL)
    dist = released(folder / "x", "demo", body=LISTED_WHEEL, contents=contents, settings=copy_all)
    run_file, root = one(dist, "*.run"), user.home / "p/cann"

    user.must(run_file, "--run", AT_P)

    assert (
        user.must("sh", "-ec", f". {root}/set_env.sh; python3 -c 'import other'; greet")
        == "hello\n"
    )
    assert list(root.rglob("*.pyc"))
    assert "site-packages" not in (root / "share/info/demo/script/filelist.csv").read_text()
    assert "extra/other-1-py3-none-any.whl" in file_names(user.home / "p")
    user.must(run_file, "--verify", AT_P)
    user.must(run_file, "--uninstall", AT_P)
    assert listing(user.home) == {}


@pytest.mark.parametrize(
    "content",
    [
        "text",
        wheel("another", {}),
        wheel("demo", {"../../escaped.py": ""}),
        wheel("demo", {"a": "", "a/b.py": ""}),
        wheel("demo", {"a\tb.py": ""}),
        wheel("demo", {"demo-1.dist-info/entry_points.txt": "no section"}),
    ],
    ids=["no zip", "misnamed", "outside", "under a file", "tab", "entry points"],
)
def test_a_wheel_that_cannot_be_unpacked_is_named(tmp_path, content):
    result = release(tmp_path, "demo", body=LISTED_WHEEL, contents={WHEEL: content})

    assert (result.exit_code, "warning[bad-wheel]" in result.stderr) == (0, True)
    assert not list(tmp_path.rglob("*.py"))


def test_wheels_that_differ_in_a_file_are_refused(tmp_path):
    wheels = {f"{name}-1-py3-none-any.whl": wheel(name, {"x.py": name}) for name in "ab"}
    body = files(*(f'value="{name}"' for name in wheels))

    assert "both contain" in release(tmp_path, "demo", body=body, contents=wheels).stderr


def test_the_summary_counts_what_is_dropped_or_not_run_and_stays_short(tmp_path):
    scripts = "share/info/demo/script"
    contents = {f"junk/{number}": "" for number in range(50)}
    contents |= {f"{scripts}/{name}": "" for name in ("demo_custom_install.sh", "help.info")}
    body = files(
        'value="script" entity="true" dst_path="share/info/demo" install_path="share/info/demo"'
    )

    result = release(tmp_path, "demo", body=body, contents=contents)

    assert (
        "Dropped 50 staged files that no entry lists: junk/0, junk/1, junk/10 and 47 more\n"
        in result.stdout
    )
    assert (
        "will not run 1 install script of this product: demo_custom_install.sh\n" in result.stdout
    )
    assert len((result.stdout + result.stderr).splitlines()) < 12
    assert len(described(tmp_path, body=body)["dropped"]) == 50


@pytest.mark.parametrize("entity", ["true", "false"])
def test_a_script_that_the_records_cannot_name_is_refused(tmp_path, entity):
    home = "share/info/demo"
    body = files(f'value="script" entity="{entity}" dst_path="{home}" install_path="{home}"')

    result = release(tmp_path, "demo", body=body, contents={f"{home}/script/\udcb0_install.sh": ""})

    assert "error[bad-name]" in result.stderr


def test_with_kernels_never_quietly_ships_only_staged_ones(tmp_path):
    body = files('value="kernels" entity="true"')

    result = release(
        tmp_path, "demo", "--with-kernels", body=body, contents={f"kernels/{KERNEL}": ""}
    )

    assert (result.exit_code, "error[no-kernels]" in result.stderr) == (1, True)


def test_an_installed_cann_gets_our_kernels_and_can_have_its_own_back(user, folder):
    """It is of a later revision than the manifest, with one library more and one less."""
    kernel, later = f'value="{KERNEL}" install_path="lib"', 'value="later.so" install_softlink="l"'
    theirs = {KERNEL: "their kernel", "later.so": "later"}
    run_file = one(
        released(folder / "x", "demo", body=files(kernel, later), contents=theirs), "*.run"
    )
    user.must(run_file, "--full", AT_P)
    root = user.home / "p/cann"
    for ours in ("share/info/demo/installed.tsv", "share/info/demo/package.info", "set_env.sh"):
        (root / ours).unlink()  # What is left is as CANN installs it.

    manifest = write(folder / "ours.xml", configured("", files(kernel, 'value="earlier.so"')))

    def packaged(staged, *options):
        result = invoke("package", manifest, "--staged", staged, "--output=o", *options, cwd=folder)
        assert result.exit_code == 0, result.stderr
        return folder / "o/delivery/payload"

    payload = packaged(root, "--with-kernels", "--no-verify")
    assert (payload / "lib" / KERNEL).read_bytes().startswith(b"\x7fELF")
    assert [(payload / name).read_text() for name in ("lib/libdemo.so", "l")] == ["demo", "later"]
    assert (folder / f"o/dist/cann-demo-cpu_3.4.5_linux-{HOST}.run").is_file()

    installer = packaged(root).with_name("install.sh")
    tool("chmod", "-R", "a+rX", folder / "o")
    assert "took over" in user.run(installer, "--upgrade", AT_P).stderr
    packaged(root / "saved.1")
    user.must(installer, "--upgrade", AT_P)
    assert [(root / name).read_text() for name in (f"lib/{KERNEL}", "l")] == list(theirs.values())


def test_the_sbom_is_valid_and_has_the_digest_of_each_file(tmp_path):
    info = 'Version=1\nrequired_package_runtime_version=">=9.0"\n'
    contents = {WHEEL: wheel("demo", {"demo.py": ""})}

    package = described(tmp_path, *PUBLISHER, body=LISTED_WHEEL, contents=contents, info=info)

    text = one(tmp_path, "out/dist/*.cdx.json").read_text()
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    components, payload = json.loads(text)["components"], tmp_path / "out/delivery/payload"
    assert {each["purl"] for each in components if "purl" in each} == {
        "pkg:pypi/demo@1",
        "pkg:generic/runtime",
    }
    assert {
        each["name"]: each["hashes"][0]["content"] for each in components if "hashes" in each
    } == {
        str(path.relative_to(payload)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in payload.rglob("*")
        if path.is_file()
    }
    for output in package["outputs"][1:]:
        assert (
            output["sha256"] == hashlib.sha256((tmp_path / output["path"]).read_bytes()).hexdigest()
        )


@pytest.fixture
def key(monkeypatch):
    """A new key in a new keyring, whose path is short enough for the agent's socket."""
    with TemporaryDirectory() as home:
        monkeypatch.setenv("GNUPGHOME", home)
        tool("gpg", "--batch", "--passphrase=", "--quick-generate-key", "a@example.org", "ed25519")
        yield "a@example.org"
        tool("gpgconf", "--kill", "gpg-agent")


def test_signatures_verify_and_go_when_they_no_longer_would(tmp_path, key):
    assert "error[signing-failed]" in release(tmp_path, "demo", "--sign=nobody").stderr
    assert not (tmp_path / "out").exists()

    dist = released(tmp_path, "demo", "--format=run,rpm", f"--sign={key}")

    tool("gpg", "--verify", dist / "SHA256SUMS.asc", dist / "SHA256SUMS")
    tool("env", "-C", dist, "sha256sum", "--check", "SHA256SUMS")
    database = f"--dbpath={tmp_path}/db"
    tool("rpmkeys", database, "--import", write(tmp_path / "key", tool("gpg", "--export", "-a")))
    assert "signatures OK" in tool("rpmkeys", database, "--checksig", one(dist, "*.rpm"))

    released(tmp_path, "demo", contents={"lib/libdemo.so": "newer"})
    assert not (dist / "SHA256SUMS.asc").exists()
