import json
import os
import subprocess
import sys
from inspect import signature
from pathlib import Path
from zipfile import ZipFile

import pytest

from dislocate.cli.predict import _FORMATS, predict
from dislocate.options import Options
from dislocate.outputs import FORMATS, ExportOptions

BPTI = "RPDFCLEPPYTGPCKARIIRYFYNAKAGLCQTFVYGGCRAKRNNFKSAEDCMRTCGGA"
ONE = f">bpti\n{BPTI}\n"
BROKEN = ">broken\nACDE*FGH\n"
PREDICT = "predict - --method dislocate"

pytestmark = pytest.mark.usefixtures("profile_database")


def test_every_option_and_format_is_offered():
    names = {"methods": "method"}
    wanted = {names.get(name, name) for name in Options.model_fields}
    wanted |= set(ExportOptions.model_fields) - {"method"} | {"export_method"}
    assert wanted <= set(signature(predict).parameters)
    assert _FORMATS.replace(" or", ",").rstrip(".").split(", ") == list(FORMATS)


def test_results_go_to_standard_output_in_order_and_the_rest_to_standard_error(command):
    done = command(f"{PREDICT} --format jsonl", input=f"{BROKEN}>gapped\n--{BPTI}\n{ONE}")
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.exit_code == 1
    assert [record["id"] for record in records] == ["broken", "gapped", "bpti"]
    assert records[0]["error"]["code"] == "inner_stop"
    assert records[1]["predictions"] == records[2]["predictions"]
    assert "Refused broken: Line 2" in done.stderr
    assert "Note on gapped: Removed 2 gap" in done.stderr


def test_options_reach_the_prediction_and_the_export(command):
    options = "--first-residue 36 --region 38-92 --require 40-90,49-73 --require 65-86"
    done = command(f"{PREDICT} {options} --format ssbond --chain I", input=ONE)
    assert done.exit_code == 0
    assert [line[:35] for line in done.stdout.splitlines() if line.startswith("SSBOND")] == [
        "SSBOND   1 CYS I   40    CYS I   90",
        "SSBOND   2 CYS I   49    CYS I   73",
        "SSBOND   3 CYS I   65    CYS I   86",
    ]


@pytest.mark.parametrize(
    ("arguments", "text", "cause"),
    [
        ("", "", "no sequence"),
        ("", BROKEN, "position 5"),
        ("--format svg", BROKEN, "position 5"),
        ("--region 1-99", ONE, "runs from 1 to 58"),
        ("--require 5-6", ONE, "Residue 6 is L"),
        ("--region x", ONE, "not two residue numbers"),
        ("--kingdom mineral", ONE, "'animal', 'fungi'"),
        ("--method guess", ONE, "'esm', 'esm-fast'"),
        ("--format pdf", ONE, "Choose from"),
        ("--format pymol", ONE * 2, "Name a folder"),
        ("--export-method nearest", ONE, "one of the methods run"),
        ("--pattern 99", ONE, "no pattern 99"),
        ("--resume", ONE, "needs the --output"),
    ],
    ids=lambda value: value[:24],
)
def test_nothing_usable_is_status_2_with_the_cause(command, arguments, text, cause):
    done = command(f"{PREDICT} {arguments}", input=text)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("name", "cause"),
    [("no.fa", "No such file"), (".", "directory"), (BPTI * 9, "echo SEQ")],
    ids=range(3),
)
def test_unreadable_input(command, name, cause):
    done = command("predict", name)
    assert done.exit_code == 2
    assert cause in done.stderr


def test_a_method_that_is_not_set_up_is_an_error(command, monkeypatch, tmp_path):
    monkeypatch.setenv("DISLOCATE_CACHE_DIR", str(tmp_path))
    done = command(PREDICT, input=ONE)
    assert (done.exit_code, done.stdout) == (2, "")
    assert "dislocate setup" in done.stderr


def test_a_bad_setting_is_named(command, monkeypatch):
    monkeypatch.setenv("DISLOCATE_MAX_RESIDUES", "many")
    done = command(PREDICT, input=ONE)
    assert done.exit_code == 2
    assert "DISLOCATE_MAX_RESIDUES" in done.stderr


@pytest.mark.parametrize("arguments", ["", "--region 1-99", "--pattern 99", "--method guess"])
def test_a_refusal_leaves_an_existing_output_alone(command, tmp_path, arguments):
    Path("in.fa").write_text(ONE if arguments else BROKEN)
    Path("out.tsv").write_text("earlier")
    done = command(f"predict in.fa --method dislocate -f tsv -o out.tsv {arguments}")
    assert (done.exit_code, Path("out.tsv").read_text()) == (2, "earlier")
    assert {path.name for path in tmp_path.iterdir()} == {"in.fa", "out.tsv"}


def test_the_input_is_never_overwritten(command):
    Path("in.fa").write_text(ONE)
    Path("link.fa").symlink_to("in.fa")
    assert command("predict in.fa --method dislocate -o link.fa").exit_code == 2
    assert Path("in.fa").read_text() == ONE


def test_a_file_for_each_protein(command):
    Path("in.fa").write_text(f"{ONE}{BROKEN}>../bpti\n{BPTI}\n")
    expected = ["bpti.svg", "bpti_2.svg", "refused.tsv"]
    for output in ("figures", "figures.zip"):
        assert command("predict in.fa --method dislocate -f svg -o", output).exit_code == 1
    assert sorted(path.name for path in Path("figures").iterdir()) == expected
    with ZipFile("figures.zip") as archive:
        assert archive.namelist() == expected


@pytest.mark.parametrize("arguments", [["--help"], ["predict", "--help"], ["predict", "-"]])
def test_help_and_refusals_load_no_numerical_stack(arguments):
    code = (
        "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
        "from dislocate.cli import main; main()"
    )
    flat_file = "LOCUS       A 3 aa\nORIGIN\n//\nID   B 3 AA.\n//\n"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        input=BROKEN + flat_file,
        capture_output=True,
        text=True,
    )
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "dislocate.cli" in loaded
    assert not loaded & {"numpy", "scipy", "onnxruntime", "rustworkx", "fastapi", "celery"}


def test_output_is_utf8_in_any_locale(program):
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    text = f">β{BROKEN[1:]}".encode()
    arguments = ["predict", "-", "-f", "jsonl"]
    done = subprocess.run([*program, *arguments], input=text, env=ascii_only, capture_output=True)
    assert (done.returncode, json.loads(done.stdout)["id"]) == (2, "βbroken")


def test_closed_standard_streams_give_no_traceback(program):
    closed = ["sh", "-c", '"$@" <&- >&-', "sh", *program, "predict", "-"]
    done = subprocess.run(closed, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, "Error: The input holds no sequence.\n")


def test_a_closed_pipe_ends_the_run_quietly(program, tmp_path):
    (tmp_path / "in.fa").write_text(ONE * 2000)
    arguments = ["predict", tmp_path / "in.fa", "--method", "dislocate", "-f", "jsonl"]
    with subprocess.Popen(
        [*program, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert json.loads(process.stdout.readline())["id"] == "bpti"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_terminal_gets_a_progress_bar(program, tmp_path):
    (tmp_path / "in.fa").write_text(ONE * 3)
    screen, terminal = os.openpty()
    done = subprocess.run(
        [*program, "predict", tmp_path / "in.fa", "--method", "dislocate", "-f", "jsonl"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
    )
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert b"0/3" in shown
    assert [json.loads(line)["id"] for line in done.stdout.splitlines()] == ["bpti"] * 3
