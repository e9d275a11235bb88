"""`dislocate worker`: a Celery worker on Redis."""

import logging
import secrets
import time
import warnings

from celery import signals
from celery.exceptions import CPendingDeprecationWarning

from dislocate.errors import DislocateError
from worker.broker import WORKER_OPTIONS, create_celery, install
from worker.logs import configure_logging
from worker.settings import WorkerSettings
from worker.store import Store
from worker.store.database import StoreError
from worker.task import Runner

log = logging.getLogger(__name__)


def run_worker(concurrency: int | None = None) -> None:
    """Run `concurrency` chunks of batches at once, sharing the cores, and one small job besides."""
    settings = WorkerSettings()
    if settings.broker_url is None:
        raise DislocateError(
            "no_broker",
            "A separate worker needs Redis: set DISLOCATE_BROKER_URL, here and for the server. "
            "Without it, `dislocate serve` runs its own worker.",
        )
    batch_slots = concurrency or 1
    settings = settings.model_copy(update={"threads": max(1, settings.threads // batch_slots)})
    configure_logging(settings)
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    celery = create_celery(settings)
    runner = Runner(_await_store(settings), settings, secrets.token_hex(8), batch_slots)
    runner.store.close()
    install(celery, runner)
    # A receiver of this signal keeps Celery from setting up logs of its own.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    signals.worker_process_init.connect(lambda **_: runner.open(), weak=False)
    signals.worker_process_shutdown.connect(lambda **_: runner.close(), weak=False)
    worker = celery.Worker(
        pool_cls="prefork",
        concurrency=batch_slots + 1,
        quiet=True,
        redirect_stdouts=False,
        **WORKER_OPTIONS,
    )
    worker.start()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)


def _await_store(settings: WorkerSettings) -> Store:
    """Machines start in any order."""
    while True:
        try:
            return Store.open(settings)
        except StoreError as error:
            if error.code != "store_unavailable":
                raise
            log.warning("waiting for the store", extra={"cause": error.message})
            time.sleep(2)
