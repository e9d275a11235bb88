"""Connections and transactions: all that differs between SQLite and PostgreSQL."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from dislocate.errors import DislocateError
from worker.settings import WorkerSettings

_WRITER_LOCK = 0x64_69_73_6C
"""The key of PostgreSQL's advisory lock."""
_PATIENCE_SECONDS = 60
_RESERVE_BYTES = 64 * 1024 * 1024


class StoreError(DislocateError):
    """The store cannot be reached or written."""


class Database:
    """Writers take turns on both systems, so a transaction may read, decide and then write."""

    def __init__(self, settings: WorkerSettings) -> None:
        url = _url(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        # SQLite's own wait for a lock sleeps in growing steps; threads can hand over at once.
        self._writer = Lock()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with _named_failures(), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._writer, _named_failures(), self._engine.begin() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.execute(
                    text(
                        "SELECT set_config('idle_in_transaction_session_timeout', :ms, true),"
                        " pg_advisory_xact_lock(:key)"
                    ),
                    # A worker that freezes inside a transaction must not keep the lock.
                    {"ms": str(_PATIENCE_SECONDS * 500), "key": _WRITER_LOCK},
                )
            yield connection

    def now(self, connection: Connection) -> float:
        """The database's time, since the clocks of several machines may differ."""
        if self.is_sqlite:
            return time.time()
        clock = text("SELECT extract(epoch FROM clock_timestamp())")
        return float(connection.execute(clock).scalar_one())

    def check_space(self, needed: int) -> None:
        """Keep SQLite from filling its disk, since even erasing a job needs room for the log."""
        if self.is_sqlite:
            disk = shutil.disk_usage(Path(self._engine.url.database or "").parent)
            if disk.free < needed + min(_RESERVE_BYTES, disk.total // 10):
                raise StoreError("disk_full", "The job store's disk is too full for another job.")

    def used_bytes(self) -> int:
        """Of SQLite's file."""
        with self.reading() as connection:
            pages, free, size = (
                connection.exec_driver_sql(f"PRAGMA {name}").scalar_one()
                for name in ("page_count", "freelist_count", "page_size")
            )
        return int((pages - free) * size)

    def scrub(self, *, rewrite: bool) -> bool:
        """Empty SQLite's log, which holds old pages. False if a reader was in the way.

        `secure_delete` zeroes a row where it is, but not where it was before its page was
        rebalanced. Only rewriting the file removes those fragments.
        """
        with self._writer, self.reading() as connection:
            if rewrite:
                connection.exec_driver_sql("VACUUM")
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]

    def close(self) -> None:
        """Close every connection. The next use opens a new one."""
        self._engine.dispose()


def _url(settings: WorkerSettings) -> URL:
    if settings.database_url is None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = settings.data_dir / "jobs.sqlite"
        if not path.exists():
            # SQLite gives its log the permissions of this file.
            path.touch(mode=0o600)
        return URL.create("sqlite", database=str(path))
    try:
        url = make_url(settings.database_url.get_secret_value())
        if url.get_backend_name() in {"postgres", "postgresql"}:
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite" and url.database not in {None, "", ":memory:"}:
            return url
    except (ArgumentError, ValueError):
        pass
    raise StoreError(
        "bad_setting", "DISLOCATE_DATABASE_URL must look like postgresql://user:password@host/name."
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(
        url,
        hide_parameters=True,
        max_overflow=-1,
        connect_args={"timeout": _PATIENCE_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA synchronous = FULL")
        _use_write_ahead_log(connection)

    return engine


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    """Two processes that make this change at once get SQLITE_BUSY without any waiting."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def _postgresql_engine(url: URL) -> Engine:
    return create_engine(
        url,
        hide_parameters=True,
        pool_pre_ping=True,
        pool_timeout=_PATIENCE_SECONDS,
        connect_args={"connect_timeout": 10, "keepalives_idle": 30, "tcp_user_timeout": 60_000},
    )


@contextmanager
def _named_failures() -> Iterator[None]:
    """The drivers' own messages may quote a row or an address, so they are only the cause."""
    try:
        yield
    except PoolTimeout as error:
        raise StoreError("store_unavailable", "The job store is too busy to answer.") from error
    except DBAPIError as error:
        if not (isinstance(error, OperationalError) or error.connection_invalidated):
            raise
        name = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", "")
        if name in {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100"}:
            raise StoreError(
                "disk_full", "The job store cannot be written: its disk is full or failing."
            ) from error
        raise StoreError(
            "store_unavailable", f"The job store cannot be reached ({name or 'no connection'})."
        ) from error
