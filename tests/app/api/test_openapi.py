import subprocess
import sys

from tests.fixtures.stores import LYSOZYME


def test_schemathesis_finds_no_fault(live_server, tmp_path):
    job = live_server.submit(f">one\n{LYSOZYME}\n>two\nAC*DC\n")
    live_server.results(job)
    (tmp_path / "schemathesis.toml").write_text(
        f"""
        [[operations]]
        include-method = "GET"
        parameters = {{ "path.id" = "{job}" }}
        """
    )
    run = subprocess.run(
        [
            *(sys.executable, "-c", "from schemathesis.cli import schemathesis as s; s()"),
            *("run", f"{live_server.url}/openapi.json", "--seed=1", "--max-examples=15"),
            "--phases=examples,coverage,fuzzing",
            # Not every string is a protein, and options may be typed as text, such as "6-127".
            "--exclude-checks=positive_data_acceptance,negative_data_rejection",
            "--suppress-health-check=all",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert run.returncode == 0, run.stdout + run.stderr
