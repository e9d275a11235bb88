"""A real server under a path prefix, for which the test plays the worker.

That lets a test hold a job at any stage, and give it any result.
"""

from contextlib import ExitStack, suppress

import pytest

from dislocate.options import Options
from dislocate.protein import Protein
from tests.fixtures.services import Launcher, Redis
from tests.fixtures.stores import Bench
from worker.chunks import split
from worker.store.jobs import UnknownJob
from worker.store.packing import unpack_records
from worker.store.results import Outcome

PREFIX = "/tools/bonds"
METHODS = ["esm", "dislocate", "nearest"]


class Stage:
    def __init__(self, server, bench):
        self.url = server.url.removesuffix(PREFIX) + PREFIX
        self.http = server.http
        self.store = bench.store
        self._bench = bench

    def announce(self):
        self.store.roster.announce("first", 1, METHODS)

    def add(self, count=1, residues=10**9, **options):
        """A queued job, in chunks of about `residues` records."""
        parts = list(split([Protein(id="p", sequence="C")] * count, residues, residues))
        options = Options.parse(**{"methods": METHODS} | options)
        return self.store.jobs.add(parts, options, "test", False)

    def claim(self):
        self.announce()
        return self._bench.claim()

    def answer(self, claim, *records):
        assert self.store.queue.commit(claim, [Outcome.of(record) for record in records], {})

    def show(self, *records, **options):
        """The address of a finished job with these results."""
        job = self.add(len(records), **options)
        self.answer(self.claim(), *records)
        return f"{self.url}/jobs/{job}"

    def submitted(self):
        """The proteins and options of the job that a page has just started. It is then deleted."""
        claim = self.claim()
        options = self.store.jobs.status(claim.job_id).options
        self.store.erasure.delete(claim.job_id)
        return unpack_records(claim.body), options

    def clear(self):
        while claim := self.claim():
            with suppress(UnknownJob):
                self.store.erasure.delete(claim.job_id)


@pytest.fixture(scope="session")
def staged_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stage")
    with ExitStack() as stack:
        broker = Redis(folder).start()
        stack.callback(broker.kill)
        bench = Bench(data_dir=folder / "data", lease_seconds=3600)
        stack.callback(bench.store.close)
        server = Launcher(folder, stack, {}).server(
            broker_url=broker.url, root_path=PREFIX, max_upload_bytes=2**20
        )
        yield Stage(server, bench)


@pytest.fixture
def stage(staged_server):
    staged_server.announce()
    yield staged_server
    staged_server.clear()


@pytest.fixture
def page(stage, open_page):
    return open_page(stage.url)


@pytest.fixture
def plain_page(stage, open_page):
    """Without JavaScript."""
    return open_page(stage.url, java_script_enabled=False)
