from hypothesis import given
from hypothesis import strategies as st

from dislocate.protein import Protein
from tests.fixtures.stores import random_proteins
from worker.chunks import MAX_RECORDS, split
from worker.store.packing import unpack_records


@given(st.lists(st.integers(1, 400), max_size=300))
def test_chunks_hold_every_record_once_and_keep_to_their_size(lengths):
    records = [Protein(id=str(n), sequence="A" * length) for n, length in enumerate(lengths)]
    joined = []
    for chunk in split(records, 100, 300):
        held = unpack_records(chunk.body)
        assert (chunk.start, chunk.size) == (len(joined), len(held))
        assert chunk.residues == sum(len(protein.sequence) for protein in held)
        assert chunk.size == 1 or (chunk.residues <= 300 and chunk.size <= MAX_RECORDS)
        joined += held
    assert joined == records


def test_chunks_grow_as_a_job_goes_on():
    sizes = [chunk.residues for chunk in split(random_proteins(1000, 400), 3000, 20_000)]
    assert (sizes[0], max(sizes)) == (2800, 20_000)
    assert sizes[:-1] == sorted(sizes[:-1])
