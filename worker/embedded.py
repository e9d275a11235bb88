"""A worker inside the server's own process, for when there is no Redis."""

import secrets
from threading import Event, Thread

from celery import Celery
from celery.worker import WorkController

from worker.broker import WORKER_OPTIONS, install
from worker.settings import WorkerSettings
from worker.store import Store
from worker.task import Runner


class EmbeddedWorker:
    def __init__(self, celery: Celery, store: Store, settings: WorkerSettings) -> None:
        self._runner = Runner(store, settings, secrets.token_hex(8), batch_slots=1)
        self._ready = Event()
        install(celery, self._runner)
        self._controller = WorkController(
            app=celery,
            pool_cls="threads",
            concurrency=2,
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
