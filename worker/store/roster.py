"""Which workers are there, and what they can run."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert, select, update

from worker.settings import WorkerSettings
from worker.store.database import Database
from worker.store.tables import chunks, workers

UNCLAIMED = dict.fromkeys(("token", "worker", "process", "lease", "stage")) | {"finished": 0}
"""The columns of a chunk that no worker holds."""


@dataclass(frozen=True)
class Worker:
    id: str
    batch_slots: int
    """How many chunks of batches it runs at once. It has one more slot, kept for small jobs."""
    methods: frozenset[str]
    alive: bool


class Roster:
    def __init__(self, database: Database, settings: WorkerSettings) -> None:
        self._database = database
        self._settings = settings

    def announce(self, worker_id: str, batch_slots: int, methods: Sequence[str]) -> None:
        with self._database.writing() as connection:
            now = self._database.now(connection)
            forgotten = workers.c.lease < now - self._settings.stall_timeout
            connection.execute(delete(workers).where((workers.c.id == worker_id) | forgotten))
            connection.execute(
                insert(workers).values(
                    id=worker_id,
                    batch_slots=batch_slots,
                    methods=" ".join(methods),
                    lease=now + self._settings.lease_seconds,
                )
            )

    def retire(self, worker_id: str) -> None:
        """Hand back a worker's chunks without counting the attempt; its tasks then stop."""
        with self._database.writing() as connection:
            now = self._database.now(connection)
            connection.execute(update(workers).where(workers.c.id == worker_id).values(lease=now))
            connection.execute(
                update(chunks)
                .where(chunks.c.worker == worker_id)
                .values(attempts=chunks.c.attempts - 1, **UNCLAIMED)
            )

    def workers(self) -> list[Worker]:
        """Those that are alive or were lately."""
        with self._database.reading() as connection:
            return known_workers(connection, self._database.now(connection))


def known_workers(connection: Connection, now: float) -> list[Worker]:
    return [
        Worker(row.id, row.batch_slots, frozenset(row.methods.split()), row.lease > now)
        for row in connection.execute(select(workers))
    ]
