import random

import pytest
from sqlalchemy import func, select

from dislocate.protein import Protein
from tests.fixtures.services import until
from tests.fixtures.stores import Bench, random_proteins
from worker.store.jobs import UnknownJob
from worker.store.tables import inputs, metadata, results


def rows_left(bench):
    with bench.store.database.reading() as connection:
        counts = {
            name: connection.scalar(select(func.count()).select_from(table))
            for name, table in metadata.tables.items()
        }
    return {name for name, count in counts.items() if count}


def test_deleting_a_running_job_leaves_no_row_and_voids_its_claim(bench):
    job = bench.add(random_proteins(2500, length=10), residues=2560)
    for _ in range(6):
        bench.commit(bench.claim(), {"key": b"profile"})
    claim = bench.claim()
    assert rows_left(bench) == set(metadata.tables)
    bench.store.erasure.delete(job)
    assert not bench.commit(claim)
    assert rows_left(bench) == {"workers"}
    with pytest.raises(UnknownJob):
        bench.store.erasure.delete(job)


def test_a_job_expires_only_after_it_has_ended(open_bench):
    bench = open_bench(keep_days=1e-7)
    job = bench.add(random_proteins(2))
    bench.commit(bench.claim())
    bench.store.erasure.erase_expired()
    assert bench.store.jobs.status(job).status == "running"
    bench.drain()
    until(lambda: bench.store.erasure.erase_expired() or rows_left(bench) == {"workers"}, "expiry")


def test_no_byte_of_a_deleted_job_stays_in_the_files(tmp_path):
    """Deletions move the rows of other jobs between pages, which must leave no copies behind."""
    bench, draw, traces = Bench(data_dir=tmp_path), random.Random(1), {}
    bodies = []

    def on_disk():
        return b"".join(path.read_bytes() for path in tmp_path.iterdir())

    def note(table):
        with bench.store.database.reading() as connection:
            for row in connection.execute(select(table)):
                bodies.append(body := row.body)
                traces[row.job_id] |= {body[len(body) // 2 :][:16], body[-16:]}

    for number in range(60):
        name = f"secret{number:03}x"
        proteins = random_proteins(draw.choice([1, 3, 20]), draw.choice([30, 200, 900]), number)
        named = [Protein(id=f"{name}{p.id}", sequence=p.sequence) for p in proteins]
        traces[bench.add(named, residues=1000)] = {name.encode()}
    note(inputs)
    bench.drain()
    note(results)
    stored = b"".join(bodies)
    for job in draw.sample(sorted(traces), len(traces)):
        # Similar texts compress to some of the same bytes.
        own = {trace for trace in traces[job] if stored.count(trace) <= 1} | {job.encode()}
        before = on_disk()
        present = {trace for trace in own if trace in before}
        assert len(present) >= 2
        bench.store.erasure.delete(job)
        after = on_disk()
        assert not {trace for trace in own if trace in after}
    bench.store.close()


def test_a_large_store_is_rewritten_later_instead_of_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr("worker.store.erasure._REWRITE_AT_ONCE", 0)
    bench, path = Bench(data_dir=tmp_path), tmp_path / "jobs.sqlite"
    job = bench.add(random_proteins(200, 3000), residues=30_000)
    monkeypatch.setattr("worker.store.erasure._MB", 1)
    bench.store.erasure.delete(job)
    size = path.stat().st_size
    assert size > 300_000
    monkeypatch.setattr("worker.store.erasure._MB", 10**9)
    until(
        lambda: bench.store.erasure.erase_expired() or path.stat().st_size < size / 2, "a rewrite"
    )
    bench.store.close()
