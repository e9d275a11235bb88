"""Keeping a claim alive while its chunk runs, and stopping the run when the claim is lost."""

import logging
import time
from threading import Event, Thread
from typing import Self

from dislocate.result import Fault
from worker.settings import WorkerSettings
from worker.store.database import StoreError
from worker.store.queue import Claim, Queue

log = logging.getLogger(__name__)

_LOOK_SECONDS = 0.4


class Lease:
    """The run writes `stage` and `finished`, and obeys `stop`."""

    def __init__(
        self, queue: Queue, claim: Claim, settings: WorkerSettings, closing: Event
    ) -> None:
        self.stage: str | None = None
        self.finished = 0
        self.stop = Event()
        self._queue = queue
        self._claim = claim
        self._settings = settings
        self._closing = closing
        self._ended = Event()

    def report(self, stage: str) -> None:
        self.stage = stage

    def __enter__(self) -> Self:
        Thread(target=self._keep, name="lease", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._ended.set()

    def _keep(self) -> None:
        settings, claim = self._settings, self._claim
        started = renewed = time.monotonic()
        told: tuple[str | None, int] = (None, 0)
        held = True
        while held and not self._ended.wait(_LOOK_SECONDS) and not self._closing.is_set():
            now, state = time.monotonic(), (self.stage, self.finished)
            try:
                if now - started > settings.chunk_timeout:
                    cause = f"The prediction took longer than {settings.chunk_timeout:g} seconds."
                    self._queue.give_up(claim, Fault(code="timeout", message=cause), retry=False)
                    held = False
                elif state != told or now - renewed > settings.beat_seconds:
                    held, renewed, told = self._queue.renew(claim, *state), now, state
                else:
                    held = self._queue.holds(claim)
            except StoreError as error:
                log.warning("lease not renewed", extra={"job": claim.job_id, "code": error.code})
                held = now - renewed < settings.lease_seconds
        self.stop.set()
