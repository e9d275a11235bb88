"""Matching and its probabilities, against enumeration and networkx."""

import random
from itertools import chain, combinations
from math import exp, prod

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dislocate.errors import InputError
from dislocate.matching.best import best_pattern
from dislocate.matching.distribution import EXACT_CYSTEINES, distribution
from dislocate.query import Constraints


def every_matching(ranks):
    if not ranks:
        yield []
        return
    first, *rest = ranks
    yield from every_matching(rest)
    for partner in rest:
        for others in every_matching([rank for rank in rest if rank != partner]):
            yield [(first, partner), *others]


def obeys(pattern, constraints):
    paired = set(chain(*pattern))
    return (
        constraints.required <= set(pattern)
        and constraints.forbidden.isdisjoint(pattern)
        and constraints.bonded <= paired
        and constraints.unbonded.isdisjoint(paired)
    )


@st.composite
def problems(draw):
    count = draw(st.integers(0, 8))
    rng = random.Random(draw(st.integers(0, 10**6)))
    pairs = list(combinations(range(count), 2))
    weights = {pair: rng.gauss(0, 4) for pair in pairs}
    share = draw(st.sampled_from([0, 0.15, 0.4]))
    required = {rng.choice(pairs)} if pairs and rng.random() < share else set()
    bonded = {rank for rank in range(count) if rng.random() < share} | set(chain(*required))
    constraints = Constraints(
        frozenset(required),
        frozenset(pair for pair in pairs if rng.random() < share and pair not in required),
        frozenset(bonded),
        frozenset(rank for rank in range(count) if rng.random() < share and rank not in bonded),
    )
    return weights, constraints, count


@settings(max_examples=300)
@given(problems())
def test_probabilities_and_ranking_equal_enumeration(problem):
    weights, constraints, count = problem
    allowed = [each for each in every_matching(list(range(count))) if obeys(each, constraints)]
    if not allowed:
        with pytest.raises(InputError, match="No pattern"):
            distribution(weights, constraints, count, 6)
        return
    masses = [exp(sum(weights[pair] for pair in pattern)) for pattern in allowed]
    ranked = sorted(((m / sum(masses), p) for m, p in zip(masses, allowed, strict=True)))[::-1]

    found = distribution(weights, constraints, count, 6)

    assert best_pattern(weights, constraints, count) == ranked[0][1]
    assert [pattern for pattern, _ in found.patterns] == [pattern for _, pattern in ranked[:6]]
    assert [p for _, p in found.patterns] == pytest.approx([p for p, _ in ranked[:6]])
    for pair in weights:
        expected = sum(p for p, pattern in ranked if pair in pattern)
        assert found.pairs.get(pair, 0) == pytest.approx(expected, abs=1e-9)
    bonded = [sum(p for p, each in ranked if rank in chain(*each)) for rank in range(count)]
    assert found.bonded == pytest.approx(bonded, abs=1e-9)


def test_the_largest_exact_case_counts_every_perfect_matching():
    ranks = range(EXACT_CYSTEINES)
    weights = dict.fromkeys(combinations(ranks, 2), 0.0)
    found = distribution(weights, Constraints(bonded=frozenset(ranks)), len(ranks), 1)
    assert 1 / found.patterns[0][1] == pytest.approx(prod(range(1, len(ranks), 2)))


@pytest.mark.parametrize("seed", range(3))
def test_a_pruned_protein_agrees_with_its_domains_taken_alone(seed):
    rng, size, domains = random.Random(seed), 6, 20
    count = size * domains
    weights = {
        (a, b): rng.gauss(3, 3) if a // size == b // size else rng.gauss(-14, 1)
        for a, b in combinations(range(count), 2)
        if b - a < 64
    }
    found = distribution(weights, Constraints(), count, 3)

    graph = networkx.Graph((a, b, {"weight": weight}) for (a, b), weight in weights.items())
    oracle = sorted(tuple(sorted(pair)) for pair in networkx.max_weight_matching(graph))
    assert found.patterns[0][0] == oracle
    for first in range(0, count, size):
        own = {(a, b): weights[a + first, b + first] for a, b in combinations(range(size), 2)}
        for (a, b), probability in distribution(own, Constraints(), size, 1).pairs.items():
            assert found.pairs.get((a + first, b + first), 0) == pytest.approx(
                probability, abs=0.01
            )


def test_bonded_cysteines_that_no_window_joins_are_still_paired():
    weights = {(rank, rank + 1): -3.0 for rank in range(199)}
    ends = frozenset({0, 199})
    constraints = Constraints(bonded=ends, unbonded=frozenset(range(200)) - ends)
    assert distribution(weights, constraints, 200, 3).patterns == [([(0, 199)], pytest.approx(1))]
