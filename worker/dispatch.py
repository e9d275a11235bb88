"""The server's rounds: waking workers, freeing lapsed claims and erasing what has expired."""

import logging
import time
from collections.abc import Callable
from threading import Event, Thread

from celery import Celery

from worker.broker import wake_workers
from worker.settings import WorkerSettings
from worker.store import Store
from worker.store.database import StoreError

log = logging.getLogger(__name__)

_ROUND_SECONDS = 1


class Dispatcher:
    """Works on threads of its own, so that accepting a job never waits for the broker."""

    def __init__(self, celery: Celery, store: Store, settings: WorkerSettings) -> None:
        self._celery = celery
        self._store = store
        self._settings = settings
        self._started = self._attended = time.monotonic()
        self._submitted = Event()
        self._closing = Event()
        self._threads = [
            Thread(target=self._repeat, args=(self._wake, self._submitted), daemon=True),
            Thread(target=self._repeat, args=(self._sweep, Event()), daemon=True),
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._closing.set()
        self._submitted.set()
        for thread in self._threads:
            thread.join(5)

    def nudge(self) -> None:
        """Wake the workers now instead of at the next round."""
        self._submitted.set()

    def _repeat(self, step: Callable[[], None], early: Event) -> None:
        while not self._closing.is_set():
            early.clear()
            try:
                step()
            except StoreError as error:
                log.warning("store unavailable", extra={"code": error.code})
            except Exception:
                log.exception("round failed")
            early.wait(_ROUND_SECONDS)

    def _wake(self) -> None:
        wake_workers(self._celery, self._store.queue)

    def _sweep(self) -> None:
        self._store.erasure.erase_expired()
        self._store.queue.recover()
        now = time.monotonic()
        if now - self._attended > self._settings.stall_timeout / 100:
            self._attended = now
            self._store.queue.fail_unattended(since=now - self._started)
