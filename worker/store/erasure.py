"""Deletion and expiry."""

import logging
import time
from threading import Lock

from sqlalchemy import delete, select, update

from worker.store.database import Database, StoreError
from worker.store.jobs import find_job
from worker.store.tables import chunks, evidence, inputs, jobs, results, summaries

log = logging.getLogger(__name__)

_RECORDS_AT_ONCE = 1000
"""A large job goes in several transactions, so that other writers get their turn."""
_MB = 1024 * 1024
_REWRITE_AT_ONCE = 32 * _MB
"""Rewriting holds up writers, so a larger file waits a second for each of its megabytes."""


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database
        # An earlier process may have died between erasing and scrubbing.
        self._dirty_since: float | None = time.monotonic()
        self._scrubbing = Lock()

    def delete(self, job_id: str) -> None:
        """Cancel a job and erase it. If that is cut short, `erase_expired` finishes it."""
        with self._database.writing() as connection:
            find_job(connection, job_id, self._database.now(connection))
            connection.execute(delete(chunks).filter_by(job_id=job_id))
            connection.execute(
                update(jobs).where(jobs.c.id == job_id).values(status="cancelled", expires=0)
            )
        self._erase(job_id)
        self._scrub(erased=True)

    def erase_expired(self) -> None:
        with self._database.reading() as connection:
            query = select(jobs.c.id).where(jobs.c.expires <= self._database.now(connection))
            expired = connection.scalars(query.limit(100)).all()
        for job_id in expired:
            self._erase(job_id)
        self._scrub(erased=bool(expired))

    def _scrub(self, erased: bool) -> None:
        if not self._database.is_sqlite:
            return
        with self._scrubbing:
            now = time.monotonic()
            if erased:
                self._dirty_since = self._dirty_since or now
            if self._dirty_since is None:
                return
            size = self._database.used_bytes()
            rewrite = size <= _REWRITE_AT_ONCE or now - self._dirty_since > size / _MB
            try:
                if (erased or rewrite) and self._database.scrub(rewrite=rewrite) and rewrite:
                    self._dirty_since = None
            except StoreError as error:
                # A rewrite needs room on the disk, and the rows are gone already.
                log.warning("store not scrubbed", extra={"code": error.code})
                self._dirty_since = now

    def _erase(self, job_id: str) -> None:
        bound = 0
        while True:
            bound += _RECORDS_AT_ONCE
            with self._database.writing() as connection:
                for column in results.c.ordinal, summaries.c.ordinal, inputs.c.start:
                    rows = delete(column.table).filter_by(job_id=job_id).where(column < bound)
                    connection.execute(rows)
                if bound >= (connection.scalar(select(jobs.c.total).filter_by(id=job_id)) or 0):
                    connection.execute(delete(evidence).filter_by(job_id=job_id))
                    connection.execute(delete(jobs).filter_by(id=job_id))
                    break
        log.info("job erased", extra={"job": job_id})
