"""What earlier jobs have already computed.

There is no separate cache: a stored result or profile is found by a key on its own row, so it goes
when its job goes. Keys include the client, because a quick answer would otherwise tell one user
that another has submitted the same sequence.
"""

import hashlib
import json
from collections.abc import Collection

from sqlalchemy import Connection, insert, select

from dislocate.result import Result
from worker.store.database import Database
from worker.store.packing import unpack_outcome
from worker.store.tables import evidence, results


def reuse_key(client: str, *parts: object) -> str:
    return hashlib.sha256(json.dumps([client, *parts], sort_keys=True).encode()).hexdigest()


class Reuse:
    def __init__(self, database: Database) -> None:
        self._database = database

    def results(self, keys: Collection[str]) -> dict[str, Result]:
        """The stored results that have these keys, less the notes of their reader."""
        found = {}
        with self._database.reading() as connection:
            for key in keys:
                query = select(results.c.body, results.c.reader_notes).filter_by(reuse_key=key)
                row = connection.execute(query.limit(1)).first()
                if row and isinstance(result := unpack_outcome(row.body), Result):
                    notes = result.notes[row.reader_notes :]
                    found[key] = result.model_copy(update={"notes": notes})
        return found

    def evidence(self, key: str) -> bytes | None:
        with self._database.reading() as connection:
            query = select(evidence.c.body).filter_by(key=key).limit(1)
            return connection.execute(query).scalar_one_or_none()


class JobCache:
    """The `Cache` of one chunk's run. What is put in it is stored with the chunk's results."""

    def __init__(self, reuse: Reuse, client: str) -> None:
        self._reuse = reuse
        self._client = client
        self.added: dict[str, bytes] = {}

    def get(self, key: str) -> bytes | None:
        key = reuse_key(self._client, key)
        return self.added.get(key) or self._reuse.evidence(key)

    def put(self, key: str, value: bytes) -> None:
        self.added[reuse_key(self._client, key)] = value


def insert_evidence(connection: Connection, job_id: str, found: dict[str, bytes]) -> None:
    if not found:
        return
    held = set(connection.scalars(select(evidence.c.key).filter_by(job_id=job_id)))
    if rows := [{"key": key, "body": body} for key, body in found.items() if key not in held]:
        connection.execute(insert(evidence).values(job_id=job_id), rows)
