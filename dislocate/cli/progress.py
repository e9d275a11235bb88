"""What standard error shows during a run: progress, notes and refusals."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import Self

from dislocate.cli.failures import say
from dislocate.outputs.wording import counted
from dislocate.result import Refusal, Result

_SHOWN_NOTES = 20
_LOG_SECONDS = 30


class Reporter:
    """Draws a bar on a terminal, and writes an occasional line to a log."""

    def __init__(self, total: int, *, show_notes: bool) -> None:
        self.refusals = 0
        self._total = total
        self._done = self._notes = 0
        self._show_notes = show_notes
        self._logged = time.monotonic()
        self._bar = _Bar(total) if sys.stderr.isatty() else None

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.progress.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._bar:
            self._bar.progress.stop()
        if kind is None and self._notes > _SHOWN_NOTES:
            more = counted(self._notes - _SHOWN_NOTES, "more note")
            say(f"{more}: the formats text, summary, json and jsonl hold every note.")
        if kind is None and self._total > 1:
            say(f"Predicted {self._done - self.refusals:,} of {self._total:,} records.")

    def watched(self, results: Iterable[Result | Refusal]) -> Iterator[Result | Refusal]:
        for result in results:
            self._done += 1
            if isinstance(result, Result) and self._show_notes:
                for note in result.notes + [n for p in result.predictions for n in p.notes]:
                    self._notes += 1
                    if self._notes <= _SHOWN_NOTES:
                        say(f"Note on {result.id[:60]}: {note}")
            if self._bar:
                self._bar.progress.advance(self._bar.task)
            elif time.monotonic() - self._logged > _LOG_SECONDS and self._done < self._total:
                self._logged = time.monotonic()
                say(f"{self._done:,} of {self._total:,} records done.")
            yield result

    def refused(self, refusal: Refusal) -> None:
        self.refusals += 1
        say(f"Refused {refusal.id[:60]}: {refusal.error.message}")


class _Bar:
    def __init__(self, total: int) -> None:
        from rich import progress
        from rich.console import Console

        self.progress = progress.Progress(
            progress.SpinnerColumn(),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True, soft_wrap=True),
            transient=True,
            # On a shared terminal, results must be printed above the bar.
            redirect_stdout=sys.stdout.isatty(),
            # Results arrive a batch at a time, which can be minutes apart.
            speed_estimate_period=1800,
        )
        self.task = self.progress.add_task("", total=total)
