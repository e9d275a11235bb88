"""The training command, from a made-up data folder to a model in use and a page of tables."""

import gzip
import random
import shutil

import pytest
from typer.testing import CliRunner

from dislocate.methods.dislocate.model import installed
from dislocate.options import Options
from dislocate.pipeline import run_pipeline
from dislocate.protein import Protein
from dislocate.run import Run
from dislocate.settings import Settings
from training.__main__ import EVALUATIONS, FITTERS, app
from training.data import Record
from training.evaluation.guesses import load_run

BONDS = [(5, 25), (15, 35)]


def chain(number):
    """Odd ones are bonded, and rich in small residues."""
    letters = random.Random(number).choices("GSTNPKE" if number % 2 else "EKLRDAV", k=40)
    for position in (5, 15, 25, 35):
        letters[position - 1] = "C"
    return Record(
        id=f"made_{number}",
        sequence="".join(letters),
        kingdom="animal",
        bonds=BONDS * (number % 2),
        family=number,
        fold=number // 2,
    )


def training(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(scope="module")
def data(tmp_path_factory, profile_database):
    folder = tmp_path_factory.mktemp("data")
    for name, count in {"chains": 20, "annotated": 0, "localization": 0}.items():
        with gzip.open(folder / f"{name}.jsonl.gz", "wt") as lines:
            lines.writelines(chain(number).model_dump_json() + "\n" for number in range(count))
    return folder


def test_a_retrained_model_is_used_through_the_setting(data, tmp_path, monkeypatch):
    shutil.copytree(Settings().models_dir / "dislocate", tmp_path / "dislocate")
    assert training("fit", "nearest", data, "--models", tmp_path).exit_code == 0
    assert "10 chains with up to 2 bonds" in (tmp_path / "nearest" / "README.md").read_text()
    monkeypatch.setenv("DISLOCATE_MODELS_DIR", str(tmp_path))
    options = Options(methods=["nearest"], nearest_mode="kernel")
    (result,) = run_pipeline([Protein(id="query", sequence=chain(3).sequence)], options, Run())
    assert result.predictions[0].template.id == "made_3"


def test_evaluation_feeds_the_tables(data, tmp_path, monkeypatch):
    # Twenty chains cannot train the GRHCRF, so every group borrows the shipped one.
    shipped = installed(Settings().models_dir)
    monkeypatch.setattr("training.nearest.evaluation.fold_model", lambda *_: shipped)
    assert training("evaluate", "nearest", data, "--predictions", tmp_path).exit_code == 0
    known = load_run("nearest.chains.state-known", tmp_path)
    assert [list(guess.bonds) for guess in known.values()] == [BONDS] * 10
    page = tmp_path / "report" / "accuracy.md"
    assert training("tables", data, "--predictions", tmp_path, "--output", page).exit_code == 0
    text = page.read_text()
    assert "20 chains in 20 families; 10 have bonds" in text
    assert "| `nearest` | Q1 of the all-pairs kernel | ≥ 82 | 100.0 [100.0, 100.0] | met |" in text
    assert "| `esm` | Qp, unseen families | ≥ 75 | – | not measured |" in text
    assert len(list(page.parent.glob("images/*.png"))) == 2


def test_wrong_calls_name_the_cause(data, tmp_path):
    (tmp_path / "entries.dat").touch()
    sources = ("--structures", tmp_path, "--uniprot", tmp_path / "entries.dat")
    for arguments, cause in [
        (("fit", "svm", data, "--models", tmp_path), ", ".join(FITTERS)),
        (("evaluate", "svm", data), ", ".join(EVALUATIONS)),
        (("evaluate", "nearest", tmp_path), "has no file"),
        (("dataset", data, *sources), "already holds a data set"),
    ]:
        answer = training(*arguments)
        assert (answer.exit_code, cause in answer.stderr) == (2, True)
