"""Proteins and options in, results out: the one function behind every interface."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pkgutil import resolve_name
from threading import Lock
from typing import TYPE_CHECKING

from dislocate.errors import InputError
from dislocate.methods import Method, chosen_methods, versions
from dislocate.methods.call import Evidence
from dislocate.options import Options
from dislocate.protein import Protein
from dislocate.query import Query, build_query
from dislocate.result import Localization, Refusal, Result
from dislocate.run import Run

if TYPE_CHECKING:
    from dislocate.profiles import Profile

BATCH_RECORDS = 256
BATCH_RESIDUES = 50_000
"""A batch shares one start of the prefilter, and bounds what is held in memory."""
PROTEINS_AT_ONCE = 4
"""Each holds an encoder's activations. Further cores go to the encoder and to PSI-BLAST."""

_importing = Lock()
_Task = tuple[Protein, Query] | Refusal
_Search = Future[dict[str, "Profile"]]


def run_pipeline(
    records: Iterable[Protein | Refusal], options: Options, run: Run
) -> Iterator[Result | Refusal]:
    """Yield one result or refusal for each record, in input order, reading records as needed."""
    methods = chosen_methods(options.methods, run.settings)
    made_by = versions(methods, run.settings)
    pool = ThreadPoolExecutor(min(run.settings.threads, PROTEINS_AT_ONCE))
    try:
        for batch in _batches(records):
            tasks = [_task(record, options) for record in batch]
            sequences = [task[1].sequence for task in tasks if not isinstance(task, Refusal)]
            if sequences:
                _import(methods)
            # Submitted first, so that it runs beside the methods that need no profile.
            wanted = any(method.uses_profiles for method in methods)
            search = pool.submit(_profiles, sequences if wanted else [], run)
            yield from pool.map(partial(_answer, methods, made_by, search, run), tasks)
    except KeyboardInterrupt:
        run.stop.set()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _import(methods: list[Method]) -> None:
    """Threads that import one package at once can each see half of it."""
    with _importing:
        for method in methods:
            resolve_name(method.function)


def _batches(records: Iterable[Protein | Refusal]) -> Iterator[list[Protein | Refusal]]:
    batch: list[Protein | Refusal] = []
    residues = 0
    for record in records:
        batch.append(record)
        residues += len(record.sequence) if isinstance(record, Protein) else 0
        if len(batch) == BATCH_RECORDS or residues >= BATCH_RESIDUES:
            yield batch
            batch, residues = [], 0
    if batch:
        yield batch


def _task(record: Protein | Refusal, options: Options) -> _Task:
    if isinstance(record, Refusal):
        return record
    try:
        return record, build_query(record.sequence, options)
    except InputError as error:
        return Refusal.of(record.id, error)


def _profiles(sequences: list[str], run: Run) -> dict[str, "Profile"]:
    if not sequences:
        return {}
    from dislocate.profiles import profiles

    run.report("profile")
    return dict(zip(sequences, profiles(sequences, run), strict=True))


def _evidence(query: Query, search: _Search, run: Run) -> Evidence:
    from dislocate.methods.dislocate.method import localize

    if not search.done():
        run.report("profile")
    profile = search.result()[query.sequence]
    run.report("localization")
    return Evidence(profile, query.options.localization or localize(query, profile, run))


def _answer(
    methods: list[Method], made_by: dict[str, str], search: _Search, run: Run, task: _Task
) -> Result | Refusal:
    if isinstance(task, Refusal):
        return task
    protein, query = task
    evidence = None
    predictions = []
    for method in methods:
        run.check_stop()
        if method.uses_profiles and not evidence:
            evidence = _evidence(query, search, run)
        run.report(method.name)
        try:
            call = resolve_name(method.function)(query, evidence, run)
        except InputError as error:
            return Refusal.of(protein.id, error)
        predictions.append(call.prediction(method.name, query))

    options, notes, localization = query.options, list(protein.notes), None
    if evidence and not evidence.profile.has_homologues:
        notes.append("No homologue was found, so the profile is made of BLOSUM62 rows.")
    if evidence and evidence.compartment:
        supplied = options.localization is not None
        localization = Localization(compartment=evidence.compartment, supplied=supplied)
    return Result(
        id=protein.id,
        description=protein.description,
        sequence=protein.sequence,
        kingdom=options.kingdom,
        first_residue=options.first_residue,
        region=options.region and (query.start, query.start + len(query.sequence) - 1),
        known=query.known(),
        annotation=protein.annotation,
        notes=notes,
        localization=localization,
        predictions=predictions,
        versions=made_by,
    )
