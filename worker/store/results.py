"""Stored results: one, all in order, or a sorted page of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import Connection, Row, func, insert, select

from dislocate.outputs.wording import connectivity, framework
from dislocate.protein import Protein
from dislocate.result import Refusal, Result
from worker.store.database import Database
from worker.store.jobs import find_job
from worker.store.packing import pack_outcome, unpack_outcome
from worker.store.tables import results, summaries

SummarySort = Literal[
    "index",
    "id",
    "length",
    "cysteines",
    "bonds",
    "unpaired",
    "confidence",
    "compartment",
    "framework",
    "connectivity",
]

_FETCH = 100
_LAST_INDEX = 2**31 - 1


@dataclass(frozen=True)
class Outcome:
    """A record's result or refusal, made ready to store before a transaction begins."""

    refused: bool
    result: dict[str, Any]
    summary: dict[str, Any]

    @classmethod
    def of(
        cls, answer: Result | Refusal, reuse_key: str | None = None, reader_notes: int = 0
    ) -> "Outcome":
        row = {"body": pack_outcome(answer), "reuse_key": reuse_key, "reader_notes": reader_notes}
        return cls(isinstance(answer, Refusal), row, _summary(answer))


@dataclass(frozen=True)
class SummaryPage:
    matched: int
    rows: list[tuple[int, Result | Refusal]]
    """Each with its 0-based index in the job."""


class Results:
    """Each method raises `UnknownJob` if the job is gone."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def one(self, job_id: str, index: int) -> Result | Refusal | None:
        """None if the job has no such record, or has not come to it yet."""
        row = self._row(job_id, index)
        return unpack_outcome(row.body) if row else None

    def protein(self, job_id: str, index: int) -> Protein | None:
        """A result's record as the reader gave it, to predict on again."""
        row = self._row(job_id, index)
        if not row or not isinstance(result := unpack_outcome(row.body), Result):
            return None
        fields = {name: getattr(result, name) for name in Protein.model_fields}
        return Protein(**fields | {"notes": result.notes[: row.reader_notes]})

    def stream(self, job_id: str) -> Iterator[Result | Refusal]:
        """All that are finished, in input order. No connection is held between fetches."""
        query = select(results.c.ordinal, results.c.body).filter_by(job_id=job_id)
        query, last = query.order_by(results.c.ordinal).limit(_FETCH), -1
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query.where(results.c.ordinal > last)).all()
                # Afterwards, so that a job erased meanwhile is not taken for a shorter one.
                find_job(connection, job_id, self._database.now(connection))
            yield from (unpack_outcome(row.body) for row in rows)
            if len(rows) < _FETCH:
                return
            last = rows[-1].ordinal

    def summary(
        self,
        job_id: str,
        search: str = "",
        sort: SummarySort = "index",
        descending: bool = False,
        offset: int = 0,
        limit: int = 50,
    ) -> SummaryPage:
        """The records whose name, framework, connectivity or compartment has each word sought."""
        words = _searchable(search[:200]).split()
        matching = [summaries.c.job_id == job_id]
        matching += [summaries.c.words.contains(word, autoescape=True) for word in words]
        column = summaries.c["ordinal" if sort == "index" else sort]
        order = (column.desc() if descending else column.asc()).nulls_last()
        page = select(summaries.c.ordinal).where(*matching).order_by(order, summaries.c.ordinal)
        page = page.offset(min(max(offset, 0), _LAST_INDEX)).limit(limit)
        with self._database.reading() as connection:
            now = self._database.now(connection)
            find_job(connection, job_id, now)
            matched = connection.execute(select(func.count()).where(*matching)).scalar_one()
            indices = connection.scalars(page).all()
            query = select(results.c.ordinal, results.c.body).filter_by(job_id=job_id)
            rows = connection.execute(query.where(results.c.ordinal.in_(indices)))
            bodies = {row.ordinal: row.body for row in rows}
            find_job(connection, job_id, now)
        return SummaryPage(matched, [(index, unpack_outcome(bodies[index])) for index in indices])

    def _row(self, job_id: str, index: int) -> Row[Any] | None:
        with self._database.reading() as connection:
            job = find_job(connection, job_id, self._database.now(connection))
            if not 0 <= index < job.total:
                return None
            query = select(results).filter_by(job_id=job_id, ordinal=index)
            return connection.execute(query).first()


def insert_outcomes(
    connection: Connection, job_id: str, start: int, outcomes: Sequence[Outcome]
) -> None:
    places = [{"job_id": job_id, "ordinal": start + step} for step in range(len(outcomes))]
    placed = list(zip(places, outcomes, strict=True))
    connection.execute(insert(results), [place | outcome.result for place, outcome in placed])
    connection.execute(insert(summaries), [place | outcome.summary for place, outcome in placed])


def _summary(answer: Result | Refusal) -> dict[str, Any]:
    row: dict[str, Any] = dict.fromkeys(summaries.c.keys()[2:])
    row["id"] = _searchable(answer.id)
    if isinstance(answer, Refusal):
        return row | {"words": f"{row['id']} refused"}
    leading = answer.predictions[0]
    row |= {
        "length": len(answer.sequence),
        "cysteines": len(leading.cysteines),
        "bonds": len(leading.bonds),
        "unpaired": sum(not cysteine.bonded for cysteine in leading.cysteines),
        "confidence": leading.probability,
        "compartment": answer.localization and answer.localization.compartment,
        "framework": framework(answer),
        "connectivity": connectivity(leading),
    }
    texts = answer.id, answer.description, row["framework"], row["connectivity"], row["compartment"]
    return row | {"words": _searchable(" ".join(filter(None, texts)))}


def _searchable(text: str) -> str:
    """Folded here, since the two databases fold differently. PostgreSQL cannot hold a NUL."""
    return text.casefold().replace("\0", "")
