import pytest

from support.installing import installed, listing, oracle_tree
from support.manifests import write

DAMAGE = {
    "flipped bit": lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
    "cut in the payload": lambda data: data[:-99],
    "cut in the header": lambda data: data[: data.index(b"digest=")],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_exits_2_and_changes_nothing(commlib, user, folder, damage):
    damaged = write(folder / "damaged.run", DAMAGE[damage](commlib["run"].read_bytes()))
    damaged.chmod(0o755)

    result = user.run(damaged, "--run", "--install-path=p")

    assert result.returncode == 2
    assert listing(user.home) == listing(user.tmp) == {}


def test_it_installs_with_standard_input_closed(commlib, user):
    user.must("sh", "-c", '"$0" --run --install-path=p <&-', commlib["run"])

    assert installed(user.home / "p") == oracle_tree("run")


def test_it_passes_on_the_installers_failure_and_cleans_up(commlib, user):
    result = user.run(commlib["run"], "--no-such-flag")

    assert (result.returncode, listing(user.tmp)) == (1, {})
    assert "unknown argument --no-such-flag" in result.stderr
