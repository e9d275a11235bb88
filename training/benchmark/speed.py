"""Times every method through every interface, the exports, the encoders and the peer.

Run it in a checkout, on a quiet machine, after `dislocate setup`. It prints Markdown tables.
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

from dislocate.errors import InputError, ToolError
from dislocate.methods import METHODS, SERVER_METHODS
from dislocate.outputs import FORMATS, ExportOptions, download
from dislocate.result import Refusal, Result
from dislocate.run import Run
from dislocate.settings import Settings
from training.benchmark.encoders import encoder_rows
from training.benchmark.inputs import INPUTS, inputs
from training.benchmark.interfaces import INTERFACES, Interfaces, fasta
from training.benchmark.peer import run_peer
from training.data import Record

CHOICES = {name: (name,) for name in METHODS} | {"defaults": SERVER_METHODS}
_REPEATED_BELOW = 1.5
"""Seconds. Quicker work is timed three times, for the median."""


class Ledger:
    """Measurements by name, written as they come so that an interrupted run goes on."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.values: dict[str, float] = json.loads(path.read_text()) if path.exists() else {}

    def note(self, name: str, value: float) -> None:
        self.values[name] = value
        self.path.write_text(json.dumps(self.values, indent=0))

    def time(self, name: str, work: Callable[[], object]) -> bool:
        """Whether it had to be measured."""
        if name in self.values:
            return False
        times: list[float] = []
        while not times or (times[-1] < _REPEATED_BELOW and len(times) < 3):
            started = perf_counter()
            work()
            times.append(perf_counter() - started)
        self.note(name, median(times))
        return True


def measure(
    name: str, records: list[Record], choice: str, interface: str, via: Interfaces, ledger: Ledger
) -> None:
    work = partial(getattr(via, interface), fasta(records), CHOICES[choice])
    if not ledger.time(f"{name} {choice} {interface}", work):
        return
    if interface == "command":
        ledger.note(f"{name} {choice} memory", via.peak_bytes)
    if interface == "python" and choice == "esm":
        for form in FORMATS:
            # PDB's columns cannot hold titin's residue numbers.
            with suppress(InputError):
                ledger.time(f"{name} export {form}", partial(_export, via.results, form))


def _export(results: Sequence[Result | Refusal], form: str) -> bytes:
    *_, content = download(results, form, ExportOptions())
    return b"".join(content)


def measure_peer(name: str, records: list[Record], limit: float, ledger: Ledger) -> None:
    try:
        ledger.time(
            f"{name} peer", partial(run_peer, records, Run(Settings(program_timeout=limit)))
        )
    except ToolError as error:
        if error.code != "tool_timeout":
            raise
        ledger.note(f"{name} peer", limit)
        ledger.note(f"{name} peer stopped", True)


def method_rows(sets: dict[str, list[Record]], values: dict[str, float]) -> Iterator[list[str]]:
    yield ["Input", "Method", "Python", "Command line", "REST", "Page", "Peak memory"]
    for name, records in sets.items():
        peer = values.get(f"{name} peer")
        over = "over " if f"{name} peer stopped" in values else ""
        size = sum(len(record.sequence) for record in records)
        title = f"**{name}**, {size:,} residues" + (f"; peer {over}{peer:.3g} s" if peer else "")
        for choice in CHOICES:
            cells = [
                f"{seconds:.3g} s" + (f" ({over}{peer / seconds:.1f}×)" if peer else "")
                if (seconds := values.get(f"{name} {choice} {interface}"))
                else ""
                for interface in INTERFACES
            ]
            memory = values.get(f"{name} {choice} memory")
            if any(cells):
                yield [title, choice, *cells, f"{memory / 1e9:.2f} GB" if memory else ""]
                title = ""


def export_rows(values: dict[str, float]) -> Iterator[list[str]]:
    names = [name for name in INPUTS if f"{name} export json" in values]
    yield ["Export, in ms", *names]
    for form in FORMATS:
        times = (values.get(f"{name} export {form}") for name in names)
        yield [form, *(f"{1000 * seconds:.1f}" if seconds else "refused" for seconds in times)]


def markdown(rows: Iterable[list[str]]) -> str:
    head, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, ["---"] * len(head), *body))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The data folder.")
    parser.add_argument("--ledger", type=Path, help="Keep the timings here, and skip those in it.")
    parser.add_argument("--inputs", nargs="*", choices=INPUTS, default=INPUTS)
    parser.add_argument("--methods", nargs="*", choices=CHOICES, default=CHOICES)
    parser.add_argument("--interfaces", nargs="*", choices=INTERFACES, default=INTERFACES)
    parser.add_argument("--peer-inputs", nargs="*", choices=INPUTS, default=INPUTS)
    parser.add_argument("--peer-limit", type=float, default=1800, help="Seconds for one search.")
    arguments = parser.parse_args()
    settings = Settings()
    sets = inputs(arguments.data, settings)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        ledger = Ledger(arguments.ledger or Path(folder) / "ledger.json")
        via = Interfaces(Path(folder), stack)
        for warm in via.python, via.rest:
            warm(fasta(sets["enzyme"]), list(METHODS))
        for name in arguments.inputs:
            for choice in arguments.methods:
                for interface in arguments.interfaces:
                    measure(name, sets[name], choice, interface, via, ledger)
            if name in arguments.peer_inputs:
                measure_peer(name, sets[name], arguments.peer_limit, ledger)
    print(markdown(method_rows(sets, ledger.values)))
    print(markdown(export_rows(ledger.values)))
    print(markdown(encoder_rows(sets["enzyme"][0].sequence, settings)))


if __name__ == "__main__":
    main()
