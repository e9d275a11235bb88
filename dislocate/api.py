"""Prediction from Python."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from dislocate.errors import InputError
from dislocate.options import Compartment, Kingdom, NearestMode, Options
from dislocate.pipeline import run_pipeline
from dislocate.protein import Protein
from dislocate.reading import Records, read
from dislocate.result import Refusal, Result
from dislocate.run import Run
from dislocate.settings import Settings

Source = str | bytes | PathLike[str] | BinaryIO
"""A `str` is the text itself. To name a file, give a `Path`."""
Pairs = str | Sequence[tuple[int, int] | str]
Numbers = str | Sequence[int]


def predict(
    source: Source,
    *,
    methods: str | Sequence[str] = (),
    kingdom: Kingdom = "animal",
    region: tuple[int, int] | str | None = None,
    first_residue: int = 1,
    require: Pairs = (),
    forbid: Pairs = (),
    bonded: Numbers = (),
    unbonded: Numbers = (),
    interchain: Numbers = (),
    state_known: bool = False,
    localization: Compartment | None = None,
    nearest_mode: NearestMode = "combined",
    allow_nucleotides: bool = False,
    settings: Settings | None = None,
) -> Result:
    """Predict the bonds of one protein. The keywords are the fields of `Options`.

    Raises `InputError` when the protein is refused or the source holds several, and
    `UnavailableError` when a method is not set up.
    """
    options, settings = _options(locals()), settings or Settings()
    records = _read(source, options, settings)
    if len(records) > 1:
        raise InputError(
            "several_records", f"The input has {len(records):,} records: use predict_many."
        )
    answer: Protein | Result | Refusal = next(records)
    if isinstance(answer, Protein):
        [answer] = run_pipeline([answer], options, Run.local(settings))
    if isinstance(answer, Refusal):
        raise InputError(answer.error.code, answer.error.message)
    return answer


def predict_many(
    source: Source | list[str] | tuple[str, ...] | Mapping[str, str],
    *,
    methods: str | Sequence[str] = (),
    kingdom: Kingdom = "animal",
    region: tuple[int, int] | str | None = None,
    first_residue: int = 1,
    require: Pairs = (),
    forbid: Pairs = (),
    bonded: Numbers = (),
    unbonded: Numbers = (),
    interchain: Numbers = (),
    state_known: bool = False,
    localization: Compartment | None = None,
    nearest_mode: NearestMode = "combined",
    allow_nucleotides: bool = False,
    settings: Settings | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Result | Refusal]:
    """Yield a result or a refusal for each record, in input order, as it becomes ready.

    `source` may also be a list of sequences, or a mapping from names to sequences. `progress` is
    called after each record with the number done and the number in all. Bad options and faults of
    the whole input raise `InputError` at once.
    """
    options, settings = _options(locals()), settings or Settings()
    if isinstance(source, list | tuple | Mapping):
        records = _listed(source, options, settings)
    else:
        records = _read(source, options, settings)

    def results() -> Iterator[Result | Refusal]:
        for done, result in enumerate(run_pipeline(records, options, Run.local(settings)), 1):
            if progress:
                progress(done, len(records))
            yield result

    return results()


def _options(arguments: Mapping[str, Any]) -> Options:
    return Options.parse(**{name: arguments[name] for name in Options.model_fields})


def _read(source: Source, options: Options, settings: Settings) -> Records:
    if isinstance(source, PathLike):
        source = Path(source).read_bytes()
    elif not (isinstance(source, str | bytes) or hasattr(source, "read")):
        raise TypeError(f"Expected text, bytes, a Path or an open file, not {type(source)}.")
    elif not isinstance(source, str | bytes):
        source = source.read()
    return read(
        source, max_residues=settings.max_residues, allow_nucleotides=options.allow_nucleotides
    )


def _listed(
    texts: Sequence[str] | Mapping[str, str], options: Options, settings: Settings
) -> Records:
    def record(number: int, name: str | None, text: str) -> Protein | Refusal:
        default = f"sequence_{number}" if name is None else name
        try:
            records = _read(text, options, settings)
            if len(records) > 1:
                raise InputError("several_records", "This item holds more than one sequence.")
        except InputError as error:
            return Refusal.of(default, error)
        found = next(records)
        keeps_name = name is None and found.id != "sequence_1"
        return found if keeps_name else found.model_copy(update={"id": default})

    if isinstance(texts, Mapping):
        items: list[tuple[str | None, str]] = [(str(name), text) for name, text in texts.items()]
    else:
        items = [(None, text) for text in texts]
    return Records((record(number, *item) for number, item in enumerate(items, 1)), len(items))
