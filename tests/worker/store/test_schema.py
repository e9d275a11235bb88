"""`stored/` has a dump from each release's schema. Every later release must open all of them."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from worker.settings import WorkerSettings
from worker.store import Store
from worker.store.database import StoreError
from worker.store.tables import metadata

STORED = Path(__file__).parent / "stored"


def test_the_migrations_build_the_schema_that_the_code_uses(bench):
    with bench.store.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_several_may_create_the_store_at_once(store_settings):
    settings = WorkerSettings(**store_settings)
    with ThreadPoolExecutor(4) as pool:
        for store in pool.map(Store.open, [settings] * 4):
            assert store.jobs.counts() == {}
            store.close()


def test_a_store_from_a_later_release_is_refused(bench):
    with bench.store.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="later release"):
        Store.open(bench.settings)


@pytest.mark.parametrize("dump", sorted(STORED.glob("*.sql")), ids=lambda path: path.stem)
def test_jobs_stored_by_a_release_still_open_and_run(dump, launcher):
    launcher.defaults["data_dir"].mkdir()
    with closing(sqlite3.connect(launcher.defaults["data_dir"] / "jobs.sqlite")) as connection:
        connection.executescript(dump.read_text())
    expected = json.loads(dump.with_suffix(".json").read_text())
    server = launcher.server()
    found = server.results(expected["done"])
    assert len(found) == len(expected["results"])
    for result, then in zip(found, expected["results"], strict=True):
        assert includes(result, then)
    assert server.http.get(f"/jobs/{expected['done']}").status_code == 200
    assert server.status(expected["failed"])["error"]["code"] == "tool_failed"
    assert server.results(expected["running"])[0]["id"] == "crambin"


def includes(now, then):
    """A later release may add fields, but must keep every value."""
    if isinstance(then, dict):
        return all(includes(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == then
