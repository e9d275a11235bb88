"""The running parts that routes call on."""

from threading import Lock

from starlette.concurrency import run_in_threadpool

from app.admission import RateLimit, ReadingLine
from app.metrics import Metrics
from app.settings import ServerSettings
from app.waiting import Waiting
from dislocate.methods import METHODS, SERVER_METHODS
from worker.broker import create_celery
from worker.dispatch import Dispatcher
from worker.embedded import EmbeddedWorker
from worker.store import Store
from worker.store.jobs import JobStatus, UnknownJob
from worker.store.tables import UNFINISHED


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        celery = create_celery(settings)
        self.store = Store.open(settings)
        self.dispatcher = Dispatcher(celery, self.store, settings)
        self.waiting = Waiting(self.store.jobs)
        self.metrics = Metrics(self.store)
        self.rate_limit = RateLimit(settings.submissions_per_minute)
        self.reading_line = ReadingLine()
        self.admitting = Lock()
        """Held from finding room in the queue until the job is in it."""
        self._worker = None if settings.broker_url else EmbeddedWorker(celery, self.store, settings)

    def start(self) -> None:
        if self._worker:
            self._worker.start()
        self.dispatcher.start()

    def stop(self) -> None:
        self.dispatcher.stop()
        if self._worker:
            self._worker.stop()
        self.store.close()

    def methods(self) -> dict[str, str | None]:
        """For each method, None if a job may ask for it, and otherwise what is missing."""
        causes = {name: method.missing(self.settings) for name, method in METHODS.items()}
        if self._worker:
            return causes
        # The models are on the workers' machines. While none is up, jobs wait for their return.
        known = self.store.roster.workers()
        alive = [worker for worker in known if worker.alive]
        offered = {name for worker in alive or known for name in worker.methods}
        for name in causes:
            if name in offered:
                causes[name] = None
            elif alive:
                causes[name] = f"No worker has it: run `dislocate setup --method {name}` on one."
        return causes

    def default_methods(self) -> list[str]:
        """The server's usual methods as far as installed, or failing those, any that is."""
        available = [name for name, cause in self.methods().items() if cause is None]
        return [name for name in available if name in SERVER_METHODS] or available

    async def wait(self, job_id: str, seconds: float) -> JobStatus:
        """The job's status as soon as it has ended, or after `seconds`."""
        job = await run_in_threadpool(self.store.jobs.status, job_id)
        if seconds <= 0 or job.status not in UNFINISHED:
            return job
        await self.waiting.until_ended(job_id, seconds)
        try:
            return await run_in_threadpool(self.store.jobs.status, job_id)
        except UnknownJob:
            ended = {"status": "cancelled", "stage": None, "queue_position": None}
            return job.model_copy(update=ended)

    def delete(self, job_id: str) -> None:
        """Cancel a job and erase it, with all that was computed from it."""
        self.store.erasure.delete(job_id)
