"""Results to text, to files, or to a stream of bytes."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from dislocate.errors import InputError
from dislocate.outputs.names import UniqueNames, safe_name
from dislocate.outputs.selection import ExportOptions, Selection, select
from dislocate.outputs.table import Format, format_named
from dislocate.outputs.tsv import row
from dislocate.result import Refusal, Result

Results = Result | Iterable[Result | Refusal]

_CHUNK_BYTES = 1 << 16


class Download(NamedTuple):
    file_name: str
    """Letters, digits and `._-` only."""
    media_type: str
    content: Iterator[bytes]


@dataclass(frozen=True)
class Export:
    """Results on their way into one format. They can be consumed once."""

    format: Format
    records: Iterator[Selection | Refusal]
    only: Selection | None
    """The protein, when there is exactly one."""

    @classmethod
    def start(
        cls,
        results: Results,
        format: Format,
        options: ExportOptions,
        on_refusal: Callable[[Refusal], None] = lambda refusal: None,
    ) -> "Export":
        """Read as far as the second protein, so that a hopeless export fails before any output."""
        check_options(format, options)
        listed = [results] if isinstance(results, Result | Refusal) else results
        records = _selections(listed, format, options, on_refusal)
        head: list[Selection | Refusal] = []
        proteins: list[Selection] = []
        while len(proteins) < 2 and (record := next(records, None)):
            head.append(record)
            if isinstance(record, Selection):
                proteins.append(record)
        if not proteins:
            faults = [record.error for record in head if isinstance(record, Refusal)]
            for fault in faults:
                if fault.code == "bad_export":
                    raise InputError(fault.code, fault.message)
            if not format.several:
                raise InputError("no_result", f"There is no prediction to write as {format.name}.")
        return cls(format, chain(head, records), proteins[0] if len(proteins) == 1 else None)

    @property
    def is_one_file(self) -> bool:
        return self.format.several or self.only is not None

    @property
    def file_name(self) -> str:
        stem = safe_name(self.only.result.id) if self.only else "dislocate"
        return f"{stem}.{self.format.extension}"

    def text(self) -> Iterator[str]:
        if not self.is_one_file:
            raise InputError(
                "several_records",
                f"A {self.format.name} file holds one protein: use export_files for several.",
            )
        return self.format.write(self.records)

    def files(self) -> Iterator[tuple[str, str]]:
        """The name and text of each file. With a file for each protein, one lists the refused."""
        if self.is_one_file:
            yield self.file_name, "".join(self.text())
            return
        unique, refused = UniqueNames(), []
        for record in self.records:
            if isinstance(record, Refusal):
                refused.append(row(record.id, record.error.message))
            else:
                name = f"{unique(safe_name(record.result.id))}.{self.format.extension}"
                yield name, "".join(self.format.write([record]))
        if refused:
            yield "refused.tsv", row("id", "error") + "".join(refused)

    def zipped(self) -> Iterator[bytes]:
        pipe = _Pipe()
        with ZipFile(pipe, "w") as archive:
            for name, content in self.files():
                # Without a date, the same results always give the same bytes.
                member = ZipInfo(name)
                member.external_attr = 0o644 << 16
                archive.writestr(member, content, ZIP_DEFLATED)
                yield pipe.drain()
        yield pipe.drain()


def check_options(format: Format, options: ExportOptions) -> None:
    if len(options.chain) > format.chain_width:
        raise InputError("bad_option", f"A chain id in {format.name} format is one character.")


def export(
    results: Results,
    format: str = "text",
    *,
    method: str | None = None,
    pattern: int = 0,
    min_probability: float = 0,
    chain: str = "A",
) -> str:
    """The text of one file. The keywords are the fields of `ExportOptions`."""
    options = ExportOptions.parse(
        method=method, pattern=pattern, min_probability=min_probability, chain=chain
    )
    return "".join(Export.start(results, format_named(format), options).text())


def export_files(
    results: Results, format: str, options: ExportOptions | None = None
) -> Iterator[tuple[str, str]]:
    """Safe, unique file names and their text: one for each protein, where the format needs it."""
    return Export.start(results, format_named(format), options or ExportOptions()).files()


def download(results: Results, format: str, options: ExportOptions | None = None) -> Download:
    """One file, or a zip of several. `InputError` is raised here, never while streaming."""
    started = Export.start(results, format_named(format), options or ExportOptions())
    if started.is_one_file:
        content = (piece.encode() for piece in started.text())
        return Download(started.file_name, started.format.media_type, _gathered(content))
    return Download(f"dislocate-{format}.zip", "application/zip", _gathered(started.zipped()))


def _selections(
    results: Iterable[Result | Refusal],
    format: Format,
    options: ExportOptions,
    on_refusal: Callable[[Refusal], None],
) -> Iterator[Selection | Refusal]:
    for result in results:
        record = result if isinstance(result, Refusal) else _selection(result, format, options)
        if isinstance(record, Refusal):
            on_refusal(record)
        yield record


def _selection(result: Result, format: Format, options: ExportOptions) -> Selection | Refusal:
    try:
        selection = select(result, ExportOptions() if format.whole else options)
        for a, b, _ in selection.numbered():
            if a not in format.numbers or b not in format.numbers:
                raise InputError(
                    "bad_export",
                    f"The {format.name} format cannot hold the residue numbers of the bond "
                    f"between {a} and {b}. Predict on a region, or with another first residue.",
                )
    except InputError as error:
        return Refusal.of(result.id, error)
    return selection


def _gathered(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """Join small pieces: a server pays a thread switch for each chunk."""
    chunk = bytearray()
    for piece in pieces:
        chunk += piece
        if len(chunk) >= _CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


class _Pipe(io.RawIOBase):
    """A file that cannot seek, so that `ZipFile` never goes back to what was sent."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def drain(self) -> bytes:
        pieces, self._pieces = self._pieces, []
        return b"".join(pieces)
