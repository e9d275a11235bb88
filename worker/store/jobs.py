"""Adding a job, and saying where it stands."""

import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, ConfigDict
from sqlalchemy import Connection, Row, and_, case, func, insert, or_, select

from dislocate.errors import DislocateError
from dislocate.options import Options
from dislocate.result import Fault
from worker.settings import WorkerSettings
from worker.store.database import Database
from worker.store.tables import SCHEMA_VERSION, UNFINISHED, chunks, inputs, jobs

if TYPE_CHECKING:
    from worker.chunks import Chunk

Status = Literal["queued", "running", "done", "failed", "cancelled"]
ID_PATTERN = "[0-9a-f]{32}"


class UnknownJob(DislocateError):
    def __init__(
        self,
        code: str = "unknown_job",
        message: str = "There is no such job. It may have been deleted, or have expired.",
    ) -> None:
        super().__init__(code, message)


class JobStatus(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    id: str
    status: Status
    stage: str | None
    """While it runs: `profile`, `localization` or a method's name."""
    progress: float
    """From 0 to 1."""
    total: int
    """Its number of records."""
    finished: int
    """Records predicted or refused so far."""
    refused: int
    queue_position: int | None
    """While it is queued: about how many jobs start before it, plus one."""
    created: datetime
    expires: datetime
    """When it is erased. Until the job ends, this is the earliest that can be."""
    error: Fault | None
    """Why it failed."""
    options: Options


@dataclass(frozen=True)
class Backlog:
    """The unfinished jobs of one size class, small or batch."""

    jobs: int
    client_jobs: int
    residues: int


class Jobs:
    def __init__(self, database: Database, settings: WorkerSettings) -> None:
        self._database = database
        self._settings = settings

    def add(self, parts: "Sequence[Chunk]", options: Options, client: str, small: bool) -> str:
        """Store a job durably and return its id: 128 random bits, the only key to it."""
        job_id = secrets.token_hex(16)
        residues = sum(part.residues for part in parts)
        with self._database.writing() as connection:
            now = self._database.now(connection)
            connection.execute(
                insert(jobs).values(
                    id=job_id,
                    schema_version=SCHEMA_VERSION,
                    client=client,
                    status="queued",
                    small=small,
                    methods=" ".join(options.methods),
                    options=options.model_dump_json(),
                    total=sum(part.size for part in parts),
                    finished=0,
                    refused=0,
                    residues=residues,
                    residues_left=residues,
                    created=now,
                    attended=now,
                )
            )
            connection.execute(
                insert(chunks).values(job_id=job_id, attempts=0, finished=0),
                [{"start": p.start, "size": p.size, "residues": p.residues} for p in parts],
            )
            connection.execute(
                insert(inputs).values(job_id=job_id),
                [{"start": part.start, "body": part.body} for part in parts],
            )
        return job_id

    def status(self, job_id: str) -> JobStatus:
        with self._database.reading() as connection:
            now = self._database.now(connection)
            job = find_job(connection, job_id, now)
            running = _claimed(connection, job_id) if job.status == "running" else []
            position = _queue_position(connection, job) if job.status == "queued" else None
        # The two reads may straddle a commit, which then counts twice.
        finished = min(job.finished + sum(chunk.finished for chunk in running), job.total)
        return JobStatus(
            id=job.id,
            status=job.status,
            stage=next((chunk.stage for chunk in running if chunk.stage), None),
            progress=round(finished / job.total, 4),
            total=job.total,
            finished=finished,
            refused=job.refused,
            queue_position=position,
            created=_moment(job.created),
            expires=_moment(job.expires or now + self._settings.keep_seconds),
            error=job.error_code and Fault(code=job.error_code, message=job.error_message),
            options=Options.model_validate_json(job.options),
        )

    def unfinished(self, job_ids: Collection[str]) -> set[str]:
        """Those of the jobs that are queued or running."""
        query = select(jobs.c.id).where(jobs.c.id.in_(job_ids), jobs.c.status.in_(UNFINISHED))
        with self._database.reading() as connection:
            return set(connection.scalars(query))

    def backlog(self, client: str, small: bool) -> Backlog:
        query = select(
            func.count(),
            func.count(case((jobs.c.client == client, 1))),
            func.coalesce(func.sum(jobs.c.residues_left), 0),
        ).where(jobs.c.status.in_(UNFINISHED), jobs.c.small == small)
        with self._database.reading() as connection:
            return Backlog(*map(int, connection.execute(query).one()))

    def counts(self) -> dict[str, int]:
        """How many stored jobs have each status."""
        query = select(jobs.c.status, func.count()).group_by(jobs.c.status)
        with self._database.reading() as connection:
            return {row[0]: row[1] for row in connection.execute(query)}


def find_job(connection: Connection, job_id: str, now: float) -> Row[Any]:
    """A job's row. It is unknown from the moment it expires, however soon it is erased."""
    if re.fullmatch(ID_PATTERN, job_id):
        job = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
        if job and (job.expires is None or job.expires > now):
            return job
    raise UnknownJob()


def _claimed(connection: Connection, job_id: str) -> Sequence[Row[Any, Any]]:
    query = select(chunks.c.stage, chunks.c.finished).where(
        chunks.c.job_id == job_id, chunks.c.lease.is_not(None)
    )
    return connection.execute(query.order_by(chunks.c.start)).all()


def _queue_position(connection: Connection, job: Row[Any]) -> int:
    earlier = jobs.c.created < job.created
    ahead = and_(jobs.c.small, earlier) if job.small else or_(jobs.c.small, earlier)
    query = select(func.count()).where(jobs.c.status == "queued", ahead)
    return connection.execute(query).scalar_one() + 1


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(round(seconds), UTC)
