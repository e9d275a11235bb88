"""What a worker does when it is woken: claim one chunk, run it, commit it."""

import logging
import time
from collections.abc import Callable
from threading import Event, Thread

from dislocate.errors import DislocateError, InputError, Stopped
from dislocate.methods import METHODS, SERVER_METHODS
from dislocate.options import Options
from dislocate.pipeline import run_pipeline
from dislocate.protein import Protein
from dislocate.result import Fault
from dislocate.run import NoCache, Run
from worker.lease import Lease
from worker.prediction import predict_chunk
from worker.scratch import DISK_FULL, Scratch, clear_abandoned
from worker.settings import WorkerSettings
from worker.store import Store
from worker.store.database import StoreError
from worker.store.queue import Claim
from worker.store.results import Outcome
from worker.store.reuse import JobCache

log = logging.getLogger(__name__)

_CRAMBIN = "TTCCPSIVARSNFNVCRLPGTPEAICATYTGCIIIPGATCPGDYAN"


class Runner:
    """One worker's side of the queue. `open` is called in each process that runs chunks."""

    def __init__(
        self, store: Store, settings: WorkerSettings, worker_id: str, batch_slots: int
    ) -> None:
        self.store = store
        self.settings = settings
        self._worker_id = worker_id
        self._batch_slots = batch_slots
        self._scratch_root = settings.data_dir / "scratch"
        self._scratch: Scratch | None = None
        self._closing = Event()
        self._warming = Thread(target=self._warm_up, name="warm-up", daemon=True)

    def open(self) -> None:
        self._scratch = Scratch(self._scratch_root)
        if self.settings.warm_up:
            self._warming.start()

    def close(self) -> None:
        self._closing.set()
        if self._warming.is_alive():
            self._warming.join()
        if self._scratch:
            self._scratch.close()

    def beat(self) -> None:
        """Say that this worker is there, and free the chunks of any that is not."""
        if self._closing.is_set():
            return
        try:
            dead = clear_abandoned(self._scratch_root)
            self.store.queue.recover(dead)
            self.store.roster.announce(self._worker_id, self._batch_slots, self._methods())
            if self.settings.heartbeat_file:
                self.settings.heartbeat_file.touch()
        except (StoreError, OSError) as error:
            log.warning("worker not announced", extra={"code": _fault(error).code})

    def retire(self) -> None:
        """Stop what is running, and hand it back."""
        try:
            self.store.roster.retire(self._worker_id)
        except StoreError as error:
            log.warning("chunks not handed back", extra={"code": error.code})
        self._closing.set()

    def work(self, wake_others: Callable[[], None]) -> None:
        assert self._scratch
        if self._closing.is_set():
            return
        try:
            if claim := self.store.queue.claim(self._worker_id, self._scratch.name):
                wake_others()
                self._attempt(claim)
                wake_others()
        except StoreError as error:
            # A claim that cannot be ended lapses, and the chunk is tried again.
            log.warning("store unavailable", extra={"code": error.code})

    def _attempt(self, claim: Claim) -> None:
        fields = {"job": claim.job_id, "start": claim.start, "attempt": claim.attempt}
        log.info("chunk started", extra=fields)
        started = time.monotonic()
        # A batch's profiles would take more room than its results, and are seldom wanted twice.
        cache = JobCache(self.store.reuse, claim.client)
        used = cache if claim.small and self.settings.reuse else NoCache()
        try:
            with Lease(self.store.queue, claim, self.settings, self._closing) as lease:
                outcomes = predict_chunk(claim, self.store.reuse, used, lease, self.settings)
                committed = self._commit(claim, outcomes, cache, lease)
        except Stopped:
            committed = False
        except Exception as error:
            if not isinstance(error, DislocateError):
                log.exception("chunk raised", extra=fields)
            fault = _fault(error)
            hopeless = isinstance(error, InputError) or "timeout" in fault.code
            self.store.queue.give_up(claim, fault, retry=not hopeless)
            return
        seconds = round(time.monotonic() - started, 3)
        log.info(
            "chunk done" if committed else "chunk dropped", extra=fields | {"seconds": seconds}
        )

    def _commit(self, claim: Claim, outcomes: list[Outcome], cache: JobCache, lease: Lease) -> bool:
        """Finished work is not thrown away for a short absence of the store."""
        deadline = time.monotonic() + self.settings.lease_seconds
        while True:
            try:
                return self.store.queue.commit(claim, outcomes, cache.added)
            except StoreError:
                if time.monotonic() > deadline or lease.stop.wait(1):
                    raise

    def _methods(self) -> list[str]:
        return [name for name, method in METHODS.items() if not method.missing(self.settings)]

    def _warm_up(self) -> None:
        try:
            if methods := [name for name in self._methods() if name in SERVER_METHODS]:
                run = Run(self.settings, stop=self._closing)
                proteins = [Protein(id="", sequence=_CRAMBIN)]
                list(run_pipeline(proteins, Options.parse(methods=methods), run))
                log.info("models loaded", extra={"methods": methods})
        except Stopped:
            pass
        except Exception:
            log.exception("models not loaded")


def _fault(error: Exception) -> Fault:
    if isinstance(error, DislocateError):
        return Fault(code=error.code, message=error.message)
    if isinstance(error, OSError) and error.errno in DISK_FULL:
        return Fault(code="disk_full", message="The worker's disk is full.")
    if isinstance(error, MemoryError):
        return Fault(code="out_of_memory", message="The worker ran out of memory.")
    return Fault(
        code="internal_error",
        message=f"The prediction raised {type(error).__name__}; the worker's log says where.",
    )
