import random
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from dislocate.encoder.catalogue import LONGEST_WINDOW
from dislocate.methods.esm.windows import CYSTEINE_OVERLAP, MOST_CYSTEINES, OVERLAP, windows


@given(st.integers(1, 4000), st.sampled_from([0, 0.005, 0.03, 0.08, 0.3, 1]), st.integers(0, 99))
def test_windows_are_bounded_cover_everything_and_join_near_cysteines(length, density, seed):
    rng = random.Random(seed)
    offsets = [offset for offset in range(length) if rng.random() < density]
    found = windows(length, offsets)

    assert set().union(*found) == set(range(length))
    assert sum(map(len, found)) <= 2 * length
    inside = [[offset for offset in offsets if offset in window] for window in found]
    assert max(map(len, found)) <= LONGEST_WINDOW
    assert max(map(len, inside)) <= MOST_CYSTEINES
    seen = {pair for each in inside for pair in combinations(each, 2)}
    for rank, a in enumerate(offsets):
        for b in offsets[rank + 1 : rank + CYSTEINE_OVERLAP]:
            assert b - a >= OVERLAP or (a, b) in seen


def test_what_fits_is_read_whole():
    assert windows(LONGEST_WINDOW, [5, 1000]) == [range(LONGEST_WINDOW)]
