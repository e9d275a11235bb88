"""One run of `dislocate predict`, from its input to its exit status."""

import os
import signal
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import typer

from dislocate.cli.destination import Destination, destination
from dislocate.cli.failures import FAILED, SOME_REFUSED, say
from dislocate.cli.journal import Journal
from dislocate.cli.progress import Reporter
from dislocate.errors import InputError
from dislocate.methods import chosen_methods, versions
from dislocate.options import Options
from dislocate.outputs import ExportOptions, Format
from dislocate.outputs.delivery import Export, check_options
from dislocate.pipeline import run_pipeline
from dislocate.protein import Protein
from dislocate.reading import Records, read
from dislocate.result import Refusal, Result
from dislocate.run import Run
from dislocate.settings import Settings


@dataclass(frozen=True)
class Request:
    file: str
    options: Options
    settings: Settings
    format: Format
    export_options: ExportOptions
    output: str | None
    resume: bool


def run_request(request: Request) -> int:
    check_options(request.format, request.export_options)
    records = _read(request)
    head, proteins = _as_far_as_the_second_protein(records)
    target = destination(request.output, request.file, request.format, several=proteins > 1)
    if request.resume and not target.journal:
        raise InputError("bad_option", "--resume needs the --output file of the interrupted run.")
    if request.format.whole and request.export_options != ExportOptions():
        say(f"Note: {request.format.name} holds the whole result, so export options do not apply.")
    with ExitStack() as stack:
        # A batch scheduler ends a job with SIGTERM, which should leave it as tidy as Ctrl-C does.
        previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGTERM, previous)
        results: Iterable[Result | Refusal]
        if proteins:
            results = _results(request, chain(head, records), target, stack)
        else:
            results = [record for record in head if isinstance(record, Refusal)]
        notes_shown = request.format.name == "text" and target.is_terminal
        reporter = stack.enter_context(Reporter(len(records), show_notes=not notes_shown))
        try:
            export = Export.start(
                reporter.watched(results), request.format, request.export_options, reporter.refused
            )
        except InputError:
            if reporter.refusals < len(records):
                raise
            raise typer.Exit(FAILED) from None
        # A list of nothing but refusals replaces no file, and people have already been shown it.
        if reporter.refusals < len(records) or not (
            target.journal or request.format.name == "text"
        ):
            target.write(export)
    if reporter.refusals == len(records):
        return FAILED
    return SOME_REFUSED if reporter.refusals else 0


def _read(request: Request) -> Records:
    if request.file == "-":
        content = sys.stdin.buffer.read()
    elif request.file.isalpha() and request.file.isupper() and not os.path.lexists(request.file):
        raise InputError(
            "no_file",
            f"There is no file named {request.file[:30]}. To give a sequence directly, "
            "use: echo SEQUENCE | dislocate predict -",
        )
    else:
        content = Path(request.file).read_bytes()
    return read(
        content,
        max_residues=request.settings.max_residues,
        allow_nucleotides=request.options.allow_nucleotides,
    )


def _as_far_as_the_second_protein(records: Records) -> tuple[list[Protein | Refusal], int]:
    head, proteins = [], 0
    while proteins < 2 and (record := next(records, None)):
        head.append(record)
        proteins += isinstance(record, Protein)
    return head, proteins


def _results(
    request: Request, records: Iterator[Protein | Refusal], target: Destination, stack: ExitStack
) -> Iterable[Result | Refusal]:
    options, settings = request.options, request.settings
    methods = chosen_methods(options.methods, settings)
    names = [method.name for method in methods]
    if request.export_options.method not in (None, *names):
        raise InputError(
            "bad_option", f"--export-method must be one of the methods run: {', '.join(names)}."
        )

    run = Run.local(settings)

    def predicted(records: Iterable[Protein | Refusal]) -> Generator[Result | Refusal, None, None]:
        yield from run_pipeline(records, options, run)

    if target.journal:
        conditions = options.model_dump(mode="json") | {"methods": names}
        conditions |= {f"version of {n}": v for n, v in versions(methods, settings).items()}
        journal = stack.enter_context(Journal(target.journal, conditions, resume=request.resume))
        results = stack.enter_context(closing(journal.results(records, predicted)))
    else:
        results = stack.enter_context(closing(predicted(records)))
    # However the run ends, threads and programs that are still working stop with it.
    stack.callback(run.stop.set)
    return results
