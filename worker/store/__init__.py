"""The truth about every job. Celery only carries wake-ups, so losing the broker loses nothing."""

from worker.settings import WorkerSettings
from worker.store.database import Database
from worker.store.erasure import Erasure
from worker.store.jobs import Jobs
from worker.store.queue import Queue
from worker.store.results import Results
from worker.store.reuse import Reuse
from worker.store.roster import Roster
from worker.store.schema import migrate


class Store:
    """Safe to share between threads. A process that forks must `close` it first."""

    def __init__(self, settings: WorkerSettings) -> None:
        self.database = Database(settings)
        self.jobs = Jobs(self.database, settings)
        self.queue = Queue(self.database, settings)
        self.roster = Roster(self.database, settings)
        self.results = Results(self.database)
        self.reuse = Reuse(self.database)
        self.erasure = Erasure(self.database)

    @classmethod
    def open(cls, settings: WorkerSettings) -> "Store":
        """The store, created or migrated as needed."""
        store = cls(settings)
        migrate(store.database)
        return store

    def close(self) -> None:
        self.database.close()
