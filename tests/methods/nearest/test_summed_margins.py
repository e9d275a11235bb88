from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from dislocate.methods.nearest.summed_margins import even_state, summed_margins
from dislocate.query import Constraints


def test_the_pseudo_margin_is_the_logit_and_stays_finite():
    margins = summed_margins(-1.0, np.float32([0.5, 0.9, 0, 1]))
    assert margins[:2] == pytest.approx([-1, np.log(9) - 1], abs=1e-5)
    assert np.isfinite(margins).all()


@given(st.lists(st.tuples(st.floats(-5, 5), st.sampled_from("??BF")), min_size=1, max_size=7))
def test_the_state_is_the_best_even_one_that_the_constraints_allow(cysteines):
    margins = np.array([margin for margin, _ in cysteines])
    bonded, free = (
        frozenset(rank for rank, (_, told) in enumerate(cysteines) if told == state)
        for state in "BF"
    )
    allowed = [
        list(ranks)
        for size in range(0, len(margins) + 1, 2)
        for ranks in combinations(range(len(margins)), size)
        if bonded <= set(ranks) and free.isdisjoint(ranks)
    ]
    assume(allowed)
    state = even_state(margins, Constraints(bonded=bonded, unbonded=free))
    assert state in allowed
    assert margins[state].sum() == pytest.approx(max(margins[each].sum() for each in allowed))
