"""The Celery application. Its one task takes no arguments: a message only says "look for work"."""

import logging
import secrets
from functools import partial
from typing import Any

from celery import Celery, bootsteps
from kombu.exceptions import OperationalError
from redis import RedisError

from dislocate.errors import DislocateError
from worker.settings import WorkerSettings
from worker.store.queue import Queue
from worker.task import Runner

log = logging.getLogger(__name__)

TASK = "dislocate.work"
WORKER_OPTIONS = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}


def create_celery(settings: WorkerSettings) -> Celery:
    celery = Celery("dislocate", set_as_current=False, fixups=[])
    celery.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
    )
    if settings.broker_url is None:
        celery.conf.update(
            broker_url="memory://localhost/",
            broker_transport_options={"polling_interval": 0.01},
            # That transport's queues belong to the process, not to the application.
            task_default_queue=f"dislocate-{secrets.token_hex(4)}",
            worker_prefetch_multiplier=0,
        )
        return celery
    url = settings.broker_url.get_secret_value()
    if not url.startswith(("redis://", "rediss://", "redis+socket://")):
        raise DislocateError(
            "bad_setting", "DISLOCATE_BROKER_URL must look like redis://host:6379."
        )
    celery.conf.update(
        broker_url=url,
        broker_transport_options={
            "socket_timeout": 10,
            "socket_connect_timeout": 2,
            "socket_keepalive": True,
        },
        task_default_queue="dislocate",
        # A worker whose slots are all taken then leaves wake-ups to the others.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        # For a process that does not obey its own time-out.
        task_time_limit=settings.chunk_timeout + settings.lease_seconds,
    )
    return celery


def wake_workers(celery: Celery, queue: Queue) -> None:
    """Send wake-ups if a worker could start on something."""
    if not (count := queue.wake_ups_needed()):
        return
    try:
        with celery.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            for _ in range(count):
                celery.send_task(TASK, connection=connection, ignore_result=True)
    except (OperationalError, RedisError, OSError):
        log.warning("broker unreachable")


def install(celery: Celery, runner: Runner) -> None:
    """Make the application's workers run `runner`."""
    wake = partial(wake_workers, celery, runner.store.queue)

    @celery.task(name=TASK, shared=False)  # type: ignore[untyped-decorator]
    def work() -> None:
        runner.work(wake)

    def beat() -> None:
        runner.beat()
        if runner.settings.broker_url:
            # This process forks when a child dies, and a connection must not cross a fork.
            runner.store.close()

    class Presence(bootsteps.StartStopStep):  # type: ignore[misc]
        """The worker counts as present only while it is connected to the broker."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        entry: Any = None

        def start(self, consumer: Any) -> None:
            beat()
            self.entry = consumer.timer.call_repeatedly(runner.settings.beat_seconds, beat)
            log.info("worker ready")

        def stop(self, consumer: Any) -> None:
            if self.entry:
                self.entry.cancel()

    class Retirement(bootsteps.StartStopStep):  # type: ignore[misc]
        """Runs as a shutdown begins, before the pool waits for its tasks."""

        def close(self, worker: Any) -> None:
            runner.retire()

    celery.steps["consumer"].add(Presence)
    celery.steps["worker"].add(Retirement)
