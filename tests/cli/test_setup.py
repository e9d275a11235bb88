import pytest

from dislocate import __version__


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DISLOCATE_CACHE_DIR", str(tmp_path / "cache"))


def test_version(command):
    assert command("--version").stdout == f"dislocate {__version__}\n"


def test_doctor_names_the_command_that_setup_then_fulfils(command, profile_database, empty_cache):
    before = command("doctor")
    assert before.exit_code == 2
    assert "run `dislocate setup --method dislocate`" in before.stdout

    first = command("setup --method dislocate --database", profile_database)
    assert first.exit_code == 0
    assert first.stderr.startswith("To prepare in")
    again = command("setup --method dislocate")
    assert "To prepare" not in again.stderr
    assert "Ready: dislocate." in again.stderr

    after = command("doctor")
    states = {
        line.split()[0]: line.split()[1] for line in after.stdout.splitlines() if line[:1] == " "
    }
    assert after.exit_code == 0
    assert (states["dislocate"], states["esm"]) == ("available,", "unavailable.")
    assert states["psiblast"].startswith("2.")


def test_a_failed_step_does_not_stop_the_others(command, profile_database, empty_cache, tmp_path):
    done = command("setup --encoder-folder", tmp_path, "--database", profile_database)
    assert done.exit_code == 2
    assert "ESM-2 650M: from your folder" in done.stderr
    assert "Ready: dislocate, nearest." in done.stderr
    assert "model.safetensors" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("--method guess", "esm-fast"), ("--method dislocate --database no.fa", "no.fa is neither")],
)
def test_wrong_calls(command, empty_cache, arguments, cause):
    done = command(f"setup {arguments}")
    assert done.exit_code == 2
    assert cause in done.stderr
