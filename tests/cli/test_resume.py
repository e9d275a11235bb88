import fcntl
import signal
import subprocess
import time
from itertools import islice
from pathlib import Path

import pytest

from dislocate.cli import batch
from dislocate.pipeline import run_pipeline

BPTI = "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNNFKSAEDCMRTCGGA"
PREDICT = "predict in.fa --method dislocate --format summary"
TO_FILE = f"{PREDICT} --output out.tsv"
JOURNAL = Path("out.tsv.partial")

pytestmark = pytest.mark.usefixtures("profile_database")


def fasta(count):
    return "".join(f">p{n}\n{'AC*DE' if n == 1 else BPTI}\n" for n in range(count))


@pytest.fixture
def interrupted(command):
    """A run of six records, stopped after four."""

    def four(records, options, run):
        yield from islice(run_pipeline(records, options, run), 4)
        raise KeyboardInterrupt

    Path("in.fa").write_text(fasta(6))
    Path("out.tsv").write_text("earlier")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "run_pipeline", four)
        done = command(TO_FILE)
    assert (done.exit_code, Path("out.tsv").read_text()) == (130, "earlier")
    assert "--resume" in done.stderr


@pytest.mark.parametrize(("torn", "remaining"), [(0, 2), (1, 3), (200, 3)])
def test_resuming_predicts_only_the_rest(command, interrupted, monkeypatch, torn, remaining):
    expected, predicted = command(PREDICT).stdout, []

    def counting(records, options, run):
        predicted.extend(records)
        return run_pipeline(predicted, options, run)

    JOURNAL.write_bytes(JOURNAL.read_bytes()[: -torn or None])
    monkeypatch.setattr(batch, "run_pipeline", counting)
    assert command(f"{TO_FILE} --resume").exit_code == 1
    assert (Path("out.tsv").read_text(), len(predicted)) == (expected, remaining)
    assert sorted(path.name for path in Path().iterdir()) == ["in.fa", "out.tsv"]


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        ("", fasta(6), "Add --resume"),
        ("--resume --kingdom plant", fasta(6), "another kingdom (animal)"),
        ("--resume", fasta(6).replace(">p3\nR", ">p3\nK"), "another record 4"),
        ("--resume", fasta(3), "another record 4"),
    ],
    ids=["not asked", "options", "sequence", "shorter"],
)
def test_runs_are_never_mixed(command, interrupted, arguments, text, cause):
    kept = JOURNAL.read_bytes()
    Path("in.fa").write_text(text)
    done = command(f"{TO_FILE} {arguments}")
    assert done.exit_code == 2
    assert cause in done.stderr
    assert (JOURNAL.read_bytes(), Path("out.tsv").read_text()) == (kept, "earlier")


def test_another_version_is_noticed(command, interrupted, monkeypatch):
    monkeypatch.setattr("dislocate.__version__", "99.0")
    assert "another version of program" in command(f"{TO_FILE} --resume").stderr


def test_a_failed_export_keeps_what_was_predicted_before(command, interrupted):
    assert command(f"{TO_FILE} --resume --pattern 99").exit_code == 2
    assert "Resuming after record 6" in command(f"{TO_FILE} --resume").stderr


def test_one_run_at_a_time(command, interrupted):
    with JOURNAL.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "Another run" in command(f"{TO_FILE} --resume").stderr


def test_a_file_that_is_no_journal_is_left_alone(command):
    Path("in.fa").write_text(fasta(1))
    JOURNAL.write_text("my notes")
    assert command(f"{TO_FILE} --resume").exit_code == 2
    assert JOURNAL.read_text() == "my notes"


@pytest.mark.parametrize(
    ("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_a_signalled_run_can_be_resumed(command, program, sent, status):
    Path("in.fa").write_text(fasta(20_000))
    with subprocess.Popen(
        [*program, *TO_FILE.split()],
        stderr=subprocess.PIPE,
        # A shell's background job would pass on that it ignores Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and not (JOURNAL.exists() and JOURNAL.stat().st_size > 9000):
            time.sleep(0.02)
        process.send_signal(sent)
        assert b"Traceback" not in process.stderr.read()
    assert (process.returncode, Path("out.tsv").exists()) == (status, False)
    Path("in.fa").write_text(fasta(JOURNAL.read_text().count("\n") + 3))
    assert "Resuming" in command(f"{TO_FILE} --resume").stderr
    assert Path("out.tsv").read_text() == command(PREDICT).stdout
