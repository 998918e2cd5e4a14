"""What the installer says of the machine, its NPUs and the other packages in the prefix."""

import pytest

from support.installing import AT_P, public_folder, shadowed_path
from support.manifests import HOST, OTHER_ARCH, files, shared_library, write
from support.releases import one, released

# Whether 9.2.1-beta.1 is in each range, by the rules of CANN's installer.
RANGES = {
    "9.2": True,
    "9.1": False,
    ">=8.5": True,
    ">=9.10": False,
    ">9.2": False,
    "<=9.2": True,
    ">=8.5,<9.2": False,
    ">=9.3,<10": False,
    ">=8,<9,>=9.2,<10": True,
    "8.5,9.2.1": True,
}


def test_unmet_dependencies_are_named_whichever_package_comes_first(user, folder):
    info = 'Version=1\nrequired_package_absent_version="1"\n'
    info += "".join(f'required_package_my-base_version="{text}"\n' for text in RANGES)
    demo = one(released(folder / "demo", "demo", info=info), "*.run")
    base = one(released(folder / "base", "my_base", info="Version=9.2.1-beta.1\r\n"), "*.run")
    unmet = [
        f"warning: demo needs my-base {text}, not 9.2.1-beta.1"
        for text, is_met in RANGES.items()
        if not is_met
    ]
    absent = "warning: demo needs absent 1, which is not installed"

    results = [user.run(package, "--run", AT_P) for package in (demo, base, demo)]

    assert [result.returncode for result in results] == [0, 0, 0]
    assert results[0].stderr.count("which is not installed") == len(RANGES) + 1
    assert [result.stderr.splitlines() for result in results[1:]] == [unmet, [absent, *unmet]]


@pytest.fixture(scope="module")
def for_chips():
    kernel = "dynamic_mul_float16_v81_910B4.o"
    with public_folder() as top:
        found = {
            chip: released(top / chip, "demo", f"--chip-name={chip}")
            for chip in ("910b", "A3", "950")
        }
        found["910B4"] = released(
            top / "kernel", "demo", body=files(f'value="{kernel}"'), contents={kernel: ""}
        )
        yield {chip: one(dist, "*.run") for chip, dist in found.items()}


@pytest.mark.parametrize(
    ("row", "shown", "suited"),
    [
        ("| 0     910B3               | OK  | 91.3 |", "910B3", {"910b"}),
        ("| 4     910B4-1             | OK  | 91.3 |", "910B4-1", {"910b", "910B4"}),
        ("| 0     Ascend910           | OK  | 169.7 |", "910", {"A3"}),
        ("| 0      | Ascend950PR      | OK  | 463.8 |", "950PR", {"950"}),
        ("dcmi module initialize failed", "", {"910b", "910B4", "A3", "950"}),
    ],
)
def test_a_package_for_other_chips_than_npu_smi_shows_says_so(
    for_chips, user, folder, row, shown, suited
):
    table = f"{row}\n| 0     0   | 0000:9D:00.0  | 0 |\n| 0   0 | 9105 | python |"
    path = shadowed_path(folder / "npu", **{"npu-smi": f"echo '{table}'"})

    for chip, package in for_chips.items():
        warning = f"warning: demo is for {chip}, but npu-smi shows {shown}\n"
        assert user.run(package, "--pre-check", path=path).stderr == (
            "" if chip in suited else warning
        )


@pytest.mark.parametrize(("shell", "status"), [(None, 0), (OTHER_ARCH, 0), (HOST, 1)])
def test_a_root_filesystem_takes_the_packages_of_its_own_architecture(user, folder, shell, status):
    package = one(released(folder / "x", "demo", f"--arch={OTHER_ARCH}"), "*.run")
    user.does("mkdir -p root/usr/bin; ln -s /usr/bin root/bin")
    if shell:
        write(user.home / "root/usr/bin/sh", shared_library(shell))

    result = user.run(package, "--docker", "--docker-root=root", "--install-path=/opt/a")

    assert result.returncode == status, result.stderr
    assert (user.home / "root/opt/a/cann/lib/libdemo.so").exists() == (status == 0)
