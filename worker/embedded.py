"""A worker inside the server's own process, for when there is no Redis."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread
from typing import Any

from celery import Celery
from celery.concurrency.thread import TaskPool
from celery.worker import WorkController

from worker.broker import WORKER_OPTIONS, install
from worker.settings import WorkerSettings
from worker.store import Store
from worker.task import Runner


class _Threads(TaskPool):  # type: ignore[misc]
    """Celery's pool looks tasks up in each thread's current application, and never sets it."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.executor = ThreadPoolExecutor(self.limit, initializer=self.app.set_current)


class EmbeddedWorker:
    def __init__(self, celery: Celery, store: Store, settings: WorkerSettings) -> None:
        self._runner = Runner(store, settings, secrets.token_hex(8), batch_slots=1)
        self._ready = Event()
        install(celery, self._runner)
        self._controller = WorkController(
            app=celery,
            pool_cls=_Threads,
            # The store allows two chunks at once. The rest stand in for threads that hang.
            concurrency=8,
            ready_callback=lambda consumer: self._ready.set(),
            **WORKER_OPTIONS,
        )

    def start(self) -> None:
        self._runner.open()
        Thread(target=self._controller.start, name="worker", daemon=True).start()
        self._ready.wait(60)

    def stop(self) -> None:
        self._controller.stop()
        self._runner.close()
