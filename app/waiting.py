"""Waiting for jobs to end, with one query for all who wait and no thread for any."""

import asyncio
from contextlib import suppress

from starlette.concurrency import run_in_threadpool

from worker.store.database import StoreError
from worker.store.jobs import Jobs

_SHORTEST, _LONGEST = 0.01, 0.25
"""Seconds between looks. In between, the pause is a fiftieth of the newest wait so far."""


class Waiting:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._waiters: dict[asyncio.Event, str] = {}
        self._watcher: asyncio.Task[None] | None = None
        self._newest = 0.0
        self._closed = False

    async def until_ended(self, job_id: str, seconds: float) -> None:
        if self._closed:
            return
        ended = asyncio.Event()
        self._waiters[ended] = job_id
        self._newest = asyncio.get_running_loop().time()
        if not self._watcher or self._watcher.done():
            self._watcher = asyncio.create_task(self._watch())
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(ended.wait(), seconds)
        finally:
            del self._waiters[ended]

    def close(self) -> None:
        """Answer everyone now, so that a shutdown need not wait for them."""
        self._closed = True
        for ended in self._waiters:
            ended.set()

    async def _watch(self) -> None:
        while self._waiters:
            asked = dict(self._waiters)
            with suppress(StoreError):
                unfinished = await run_in_threadpool(self._jobs.unfinished, set(asked.values()))
                for ended, job_id in asked.items():
                    if job_id not in unfinished:
                        ended.set()
            await self._pause()

    async def _pause(self) -> None:
        newest = self._newest
        pause = min((asyncio.get_running_loop().time() - newest) / 50, _LONGEST)
        for _ in range(max(1, round(pause / _SHORTEST))):
            await asyncio.sleep(_SHORTEST)
            if self._newest != newest:
                return
