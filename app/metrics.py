"""Prometheus metrics. Those of jobs and workers come from the store, so workers need no port."""

from collections.abc import Iterator
from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from dislocate.methods import METHODS
from worker.store import Store
from worker.store.database import StoreError
from worker.store.jobs import Status


class Metrics:
    def __init__(self, store: Store) -> None:
        self.registry = CollectorRegistry()
        self.requests = Counter(
            "dislocate_http_requests",
            "Requests answered.",
            ["method", "route", "status"],
            registry=self.registry,
        )
        self.request_seconds = Histogram(
            "dislocate_http_request_seconds",
            "Time to answer a request.",
            ["method", "route"],
            registry=self.registry,
        )
        self.submitted = Counter(
            "dislocate_submitted_jobs", "Jobs accepted.", registry=self.registry
        )
        ProcessCollector(registry=self.registry)
        self.registry.register(_StoreCollector(store))


class _StoreCollector(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[Metric]:
        try:
            metrics = list(self._read())
        except StoreError:
            metrics = []
        yield GaugeMetricFamily("dislocate_store_up", "Whether the store answers.", bool(metrics))
        yield from metrics

    def _read(self) -> Iterator[Metric]:
        counts = self._store.jobs.counts()
        jobs = GaugeMetricFamily("dislocate_jobs", "Stored jobs.", labels=["status"])
        for status in get_args(Status):
            jobs.add_metric([status], counts.get(status, 0))
        yield jobs
        residues = sum(self._store.jobs.backlog("", small).residues for small in (True, False))
        yield GaugeMetricFamily("dislocate_queued_residues", "Residues to predict.", residues)
        alive = [worker for worker in self._store.roster.workers() if worker.alive]
        yield GaugeMetricFamily("dislocate_workers", "Workers that are present.", len(alive))
        able = GaugeMetricFamily(
            "dislocate_method_workers", "Workers that can run a method.", labels=["method"]
        )
        for name in METHODS:
            able.add_metric([name], sum(name in worker.methods for worker in alive))
        yield able
