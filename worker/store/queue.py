"""Which chunk runs next, and the claims that make each one count exactly once.

A claim has a token and a lease. Whoever holds the token may commit; when the lease runs out the
token is withdrawn, and the chunk is free for another attempt.
"""

import logging
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, exists, func, select, update

from dislocate.options import Options
from dislocate.result import Fault
from worker.settings import WorkerSettings
from worker.store.database import Database
from worker.store.results import Outcome, insert_outcomes
from worker.store.reuse import insert_evidence
from worker.store.roster import UNCLAIMED, Worker, known_workers
from worker.store.tables import UNFINISHED, chunks, inputs, jobs

log = logging.getLogger(__name__)

_WORKER_LOST = Fault(
    code="worker_lost", message="The worker died or stopped answering; it may be short of memory."
)


@dataclass(frozen=True)
class Claim:
    job_id: str
    start: int
    token: str
    attempt: int
    client: str
    small: bool
    options: Options
    body: bytes

    @property
    def row(self) -> ColumnElement[bool]:
        """Matches the chunk for as long as the claim holds."""
        return _chunk(self.job_id, self.start) & (chunks.c.token == self.token)


class Queue:
    def __init__(self, database: Database, settings: WorkerSettings) -> None:
        self._database = database
        self._settings = settings

    def claim(self, worker_id: str, process: str) -> Claim | None:
        """Take the most urgent chunk that this worker may run now."""
        with self._database.writing() as connection:
            now = self._database.now(connection)
            worker = next((w for w in known_workers(connection, now) if w.id == worker_id), None)
            if not worker or not (chunk := self._next(connection, worker)):
                return None
            token = secrets.token_hex(16)
            connection.execute(
                update(chunks)
                .where(_chunk(chunk.job_id, chunk.start))
                .values(
                    token=token,
                    worker=worker_id,
                    process=process,
                    lease=now + self._settings.lease_seconds,
                    attempts=chunk.attempts + 1,
                )
            )
            job = connection.execute(
                update(jobs)
                .where(jobs.c.id == chunk.job_id)
                .values(status="running", served=now, attended=now)
                .returning(jobs.c.client, jobs.c.small, jobs.c.options)
            ).one()
            body = connection.execute(
                select(inputs.c.body).filter_by(job_id=chunk.job_id, start=chunk.start)
            ).scalar_one()
        options = Options.model_validate_json(job.options)
        return Claim(
            chunk.job_id,
            chunk.start,
            token,
            chunk.attempts + 1,
            job.client,
            job.small,
            options,
            body,
        )

    def wake_ups_needed(self) -> int:
        """One for each worker if any could start on something: any of them may get a message."""
        with self._database.reading() as connection:
            known = known_workers(connection, self._database.now(connection))
            alive = [worker for worker in known if worker.alive]
            return len(alive) if any(self._next(connection, worker) for worker in alive) else 0

    def holds(self, claim: Claim) -> bool:
        with self._database.reading() as connection:
            return bool(connection.scalar(select(exists().where(claim.row))))

    def renew(self, claim: Claim, stage: str | None, finished: int) -> bool:
        with self._database.writing() as connection:
            lease = self._database.now(connection) + self._settings.lease_seconds
            change = update(chunks).values(lease=lease, stage=stage, finished=finished)
            return connection.execute(change.where(claim.row)).rowcount == 1

    def commit(self, claim: Claim, outcomes: Sequence[Outcome], found: dict[str, bytes]) -> bool:
        """Store a chunk's results and evidence. False, storing nothing, if the claim is lost."""
        with self._database.writing() as connection:
            chunk = connection.execute(select(chunks).where(claim.row)).first()
            if not chunk:
                return False
            for table in chunks, inputs:
                connection.execute(delete(table).filter_by(job_id=claim.job_id, start=claim.start))
            insert_outcomes(connection, claim.job_id, claim.start, outcomes)
            insert_evidence(connection, claim.job_id, found)
            job = update(jobs).where(jobs.c.id == claim.job_id)
            counted = job.values(
                finished=jobs.c.finished + chunk.size,
                refused=jobs.c.refused + sum(outcome.refused for outcome in outcomes),
                residues_left=jobs.c.residues_left - chunk.residues,
            )
            if connection.scalar(counted.returning(jobs.c.finished == jobs.c.total)):
                connection.execute(job.values(status="done", expires=self._expiry(connection)))
        return True

    def give_up(self, claim: Claim, fault: Fault, *, retry: bool) -> None:
        """End an attempt that failed."""
        with self._database.writing() as connection:
            if chunk := connection.execute(select(chunks).where(claim.row)).first():
                self._end_attempt(connection, chunk, fault, retry)

    def recover(self, dead_processes: Collection[str] = ()) -> None:
        """End the attempts whose lease has run out, or whose process is known to be gone."""
        with self._database.reading() as connection:
            lapsed = chunks.c.lease < self._database.now(connection)
            lost = select(chunks).where(
                chunks.c.lease > 0, lapsed | chunks.c.process.in_(dead_processes)
            )
            if not connection.execute(lost.limit(1)).first():
                return
        with self._database.writing() as connection:
            while chunk := connection.execute(lost.limit(1)).first():
                self._end_attempt(connection, chunk, _WORKER_LOST, retry=True)

    def fail_unattended(self, since: float) -> None:
        """Fail the jobs that have had no able worker for `stall_timeout`.

        `since` is how long the server has been up: its own absence does not count.
        """
        with self._database.writing() as connection:
            now = self._database.now(connection)
            able = [worker.methods for worker in known_workers(connection, now) if worker.alive]
            unfinished = jobs.c.status.in_(UNFINISHED)
            for methods in connection.scalars(
                select(jobs.c.methods).where(unfinished).distinct()
            ).all():
                alike = unfinished & (jobs.c.methods == methods)
                if any(offered.issuperset(methods.split()) for offered in able):
                    connection.execute(update(jobs).where(alike).values(attended=now))
                elif since >= self._settings.stall_timeout:
                    stalled = alike & (jobs.c.attended < now - self._settings.stall_timeout)
                    cause = f"No worker that can run {methods.replace(' ', ', ')} came in time."
                    for job_id in connection.scalars(select(jobs.c.id).where(stalled)).all():
                        self._fail(connection, job_id, Fault(code="no_worker", message=cause))

    def _next(self, connection: Connection, worker: Worker) -> Row[Any] | None:
        held = connection.execute(
            select(jobs.c.small, chunks.c.attempts)
            .join_from(chunks, jobs, jobs.c.id == chunks.c.job_id)
            .where(chunks.c.lease > 0, chunks.c.worker == worker.id)
        ).all()
        if not worker.alive or len(held) > worker.batch_slots:
            return None
        small_running = sum(chunk.small for chunk in held)
        # Small jobs go first, but a stream of them must not keep a batch from every slot.
        classes = [False, True] if small_running else [True, False]
        if len(held) - small_running >= worker.batch_slots:
            classes = [True]
        for small in classes:
            if chunk := _first_waiting(connection, small, worker):
                # A last attempt runs alone, so that a crash is blamed on the chunk that causes it.
                attempts = [chunk.attempts + 1, *(other.attempts for other in held)]
                last = max(attempts) >= max(self._settings.max_attempts, 2)
                return None if last and held else chunk
        return None

    def _end_attempt(
        self, connection: Connection, chunk: Row[Any], fault: Fault, retry: bool
    ) -> None:
        fields = {"job": chunk.job_id, "start": chunk.start, "attempt": chunk.attempts}
        log.warning("attempt failed", extra=fields | {"code": fault.code})
        if retry and chunk.attempts < self._settings.max_attempts:
            freed = update(chunks).where(_chunk(chunk.job_id, chunk.start)).values(**UNCLAIMED)
            connection.execute(freed)
            return
        first, last = chunk.start + 1, chunk.start + chunk.size
        where = f"record {first}" if first == last else f"records {first} to {last}"
        tries = f", in each of {chunk.attempts} attempts" if retry and chunk.attempts > 1 else ""
        message = f"{fault.message} This happened on {where}{tries}."
        self._fail(connection, chunk.job_id, Fault(code=fault.code, message=message))

    def _fail(self, connection: Connection, job_id: str, fault: Fault) -> None:
        log.error("job failed", extra={"job": job_id, "code": fault.code})
        connection.execute(delete(chunks).filter_by(job_id=job_id))
        connection.execute(
            update(jobs)
            .where(jobs.c.id == job_id)
            .values(
                status="failed",
                error_code=fault.code,
                error_message=fault.message.replace("\0", ""),
                expires=self._expiry(connection),
            )
        )

    def _expiry(self, connection: Connection) -> float:
        return self._database.now(connection) + self._settings.keep_seconds


def _chunk(job_id: str, start: int) -> ColumnElement[bool]:
    return (chunks.c.job_id == job_id) & (chunks.c.start == start)


def _first_waiting(connection: Connection, small: bool, worker: Worker) -> Row[Any] | None:
    """Clients take turns, and so do each client's jobs."""
    own = jobs.alias()
    client_served = select(func.max(own.c.served)).where(own.c.client == jobs.c.client)
    waiting = chunks.c.token.is_(None)
    candidates = connection.execute(
        select(jobs.c.id, jobs.c.methods)
        .where(
            jobs.c.status.in_(UNFINISHED),
            jobs.c.small == small,
            exists().where(chunks.c.job_id == jobs.c.id, waiting),
        )
        .order_by(
            func.coalesce(client_served.scalar_subquery(), 0),
            func.coalesce(jobs.c.served, jobs.c.created),
        )
    ).all()
    for job in candidates:
        if worker.methods.issuperset(job.methods.split()):
            query = select(chunks).where(chunks.c.job_id == job.id, waiting)
            return connection.execute(query.order_by(chunks.c.start).limit(1)).first()
    return None
