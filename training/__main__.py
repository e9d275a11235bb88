"""`python -m training`: every step from raw databases to the accuracy page.

Each step is imported when it is asked for, so that only `esm` needs PyTorch.
"""

import runpy
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from dislocate.cli.failures import reported, say
from dislocate.errors import InputError, UnavailableError
from dislocate.run import Run
from dislocate.settings import Settings
from training.evaluation.guesses import PREDICTIONS, save_run

FITTERS = {
    "esm": "training.esm.command:fit",
    "dislocate": "training.dislocate.fitting:fit",
    "nearest": "training.nearest.fitting:fit",
}
"""Each takes `(data, models, run)`."""
EVALUATIONS = {
    "esm": "training.esm.command:evaluate",
    "dislocate": "training.dislocate.evaluation:evaluate",
    "nearest": "training.nearest.evaluation:evaluate",
    "disulfind": "training.evaluation.disulfind:evaluate",
}
"""Each takes `(data, run)` and gives the name and the guesses of every run."""
BENCHMARKS = {"speed": "training.benchmark.speed", "service": "training.benchmark.service"}
"""Each is a script with options of its own."""
ACCURACY_PAGE = Path(__file__).parents[1] / "docs" / "accuracy.md"

Data = Annotated[Path, typer.Argument(exists=True, file_okay=False, help="The data folder.")]
Predictions = Annotated[Path, typer.Option(help="The folder of out-of-fold predictions.")]


def dataset(
    data: Annotated[Path, typer.Argument(help="The data folder to make.")],
    structures: Annotated[
        Path, typer.Option(exists=True, file_okay=False, help="A tree of PDB or mmCIF files.")
    ],
    uniprot: Annotated[
        list[Path],
        typer.Option(exists=True, dir_okay=False, help="UniProt's text format; may be repeated."),
    ],
    resolution: Annotated[float, typer.Option(help="The worst to accept, in ångströms.")] = 2.5,
) -> None:
    """Build a data folder from structures and UniProt entries."""
    if any(data.glob("*.jsonl.gz")):
        raise InputError("bad_data", f"{data} already holds a data set: name a new folder.")
    build = _step("training.dataset.build:build")
    for name, count in build(data, structures, uniprot, resolution, _run()).items():
        say(f"{name}: {count:,} proteins")


def profiles(data: Data) -> None:
    """Compute and cache the profiles that `dislocate` and `nearest` train on. Resumable."""
    chains = _step("training.nearest.fitting:usable_chains")(data)
    samples = _step("training.dislocate.samples:Samples.load")(data)
    found = _step("training.profiles:profiles_of")([*samples.records, *chains], _run())
    say(f"{len(found):,} profiles")


def fit(
    method: Annotated[str, typer.Argument(help=", ".join(FITTERS))],
    data: Data,
    models: Annotated[Path, typer.Option(help="Where to write; see DISLOCATE_MODELS_DIR.")],
) -> None:
    """Train a method on all the data, and write its model and card."""
    _step(_chosen(method, FITTERS))(data, models, _run())


def evaluate(
    method: Annotated[str, typer.Argument(help=", ".join(EVALUATIONS))],
    data: Data,
    predictions: Predictions = PREDICTIONS,
) -> None:
    """Cross-validate a method, and store its out-of-fold predictions for `tables`."""
    runs = _step(_chosen(method, EVALUATIONS))(data, _run())
    for name, guesses in runs.items() if isinstance(runs, Mapping) else runs:
        save_run(name, guesses, predictions)
        say(f"{name}: {len(guesses):,} proteins")


def tables(
    data: Data,
    predictions: Predictions = PREDICTIONS,
    output: Annotated[Path, typer.Option(help="The page to write.")] = ACCURACY_PAGE,
) -> None:
    """Score the stored predictions, and rewrite the accuracy page's tables and charts."""
    study = _step("training.evaluation.report.study:Study")(data, predictions)
    _step("training.evaluation.report.page:write_page")(study, ACCURACY_PAGE, output)
    say(f"Wrote {output}")


def benchmark(
    name: Annotated[str, typer.Argument(help=", ".join(BENCHMARKS))],
    options: Annotated[
        list[str] | None, typer.Argument(help="See `benchmark NAME --help`.")
    ] = None,
) -> None:
    """Measure speed and memory."""
    sys.argv[1:] = options or []
    runpy.run_module(_chosen(name, BENCHMARKS), run_name="__main__")


def _chosen(name: str, steps: Mapping[str, str]) -> str:
    if name not in steps:
        raise InputError("bad_option", f"There is no {name!r}: choose from {', '.join(steps)}.")
    return steps[name]


def _step(name: str) -> Any:
    try:
        return resolve_name(name)
    except ModuleNotFoundError as error:
        extra = "train-esm" if name.startswith("training.esm") else "train"
        raise UnavailableError(
            "unavailable", f"This step needs {error.name}: run `pip install -e '.[{extra}]'`."
        ) from error


def _run() -> Run:
    return Run.local(Settings())


app = typer.Typer(
    help="Build data sets, train the methods, and measure them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_STEPS: tuple[Callable[..., None], ...] = (dataset, profiles, fit, evaluate, tables)
for command in _STEPS:
    app.command()(reported(command))
app.command(context_settings={"allow_interspersed_args": False})(reported(benchmark))

if __name__ == "__main__":
    app(prog_name="python -m training")
