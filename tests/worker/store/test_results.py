import pytest

from dislocate.protein import Protein
from dislocate.result import Fault, Refusal
from tests.fixtures.stores import random_proteins
from worker.store.jobs import UnknownJob

RECORDS = [
    Protein(id="beta", sequence="ACCAACAC", description="Toxin, 100% pure"),
    Refusal(id="broken\0", error=Fault(code="inner_stop", message="A stop.")),
    Protein(id="Ärger", sequence="AAAA", description="x'; DROP TABLE jobs; --"),
    Protein(id="Alpha", sequence="CACAACAAAA", description="another toxin"),
]


@pytest.fixture
def job(bench):
    job = bench.add(RECORDS)
    bench.drain()
    return job


def test_summary_sorts_and_pages_with_refusals_last(bench, job):
    def indices(**query):
        return [index for index, _ in bench.store.results.summary(job, **query).rows]

    assert indices() == [0, 1, 2, 3]
    assert indices(sort="id") == [3, 0, 1, 2]
    assert indices(sort="length") == [2, 0, 3, 1]
    assert indices(sort="bonds", descending=True) == [0, 3, 2, 1]
    assert indices(sort="unpaired", descending=True, offset=0, limit=2) == [3, 0]
    assert indices(offset=3) == [3]
    assert indices(offset=10**30) == []
    assert bench.store.jobs.status(job).refused == 1


def test_search_takes_its_words_literally_and_in_any_case(bench, job):
    def found(search):
        page = bench.store.results.summary(job, search)
        assert page.matched == len(page.rows)
        return [index for index, _ in page.rows]

    assert found("TOXIN") == [0, 3]
    assert found("toxin alpha") == [3]
    assert found("%") == found("CC-C-C") == found("III-IV") == [0]
    assert found("äRGER") == found("'; drop") == [2]
    assert found("_") == found("\\") == []
    assert found("broken\0") == [1]


def test_one_result_by_index(bench, job):
    assert bench.store.results.one(job, 1) == RECORDS[1]
    assert bench.store.results.one(job, 3).sequence == RECORDS[3].sequence
    assert [bench.store.results.one(job, index) for index in (-1, 4, 10**30)] == [None] * 3
    assert [bench.store.results.protein(job, index) for index in (0, 1)] == [RECORDS[0], None]
    for unknown in "0" * 32, "\0", job.upper() + "A":
        with pytest.raises(UnknownJob):
            bench.store.results.one(unknown, 0)


def test_a_stream_cut_by_deletion_fails_instead_of_ending_short(bench):
    job = bench.add(random_proteins(250), residues=10_000)
    bench.drain()
    assert [r.id for r in bench.store.results.stream(job)] == [f"p{n}" for n in range(250)]
    stream = bench.store.results.stream(job)
    next(stream)
    bench.store.erasure.delete(job)
    with pytest.raises(UnknownJob):
        list(stream)
