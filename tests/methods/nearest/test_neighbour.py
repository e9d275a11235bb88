import numpy as np
import pytest

from dislocate.methods.nearest.neighbour import Chain, Templates
from dislocate.query import Constraints

BEADS, CROSSED, NESTED = [1, 0, 3, 2], [2, 3, 0, 1], [3, 2, 1, 0]
OFFSETS = np.array([0, 10, 20, 30])
ZERO = np.zeros((4, 1), np.float32)


def chain(name, value, offsets, partners):
    windows = np.full((len(offsets), 1), value, np.float32)
    return Chain(name, windows, np.array(offsets), np.array(partners))


def nearest(chains, **known):
    constraints = Constraints(**{name: frozenset(value) for name, value in known.items()})
    return Templates.of(chains).nearest(ZERO, OFFSETS, range(4), constraints)


def test_the_tuple_distance_is_that_of_the_sum_of_frobenius_products():
    x, y = np.random.default_rng(0).normal(size=(2, 4, 3, 20)).astype(np.float32)

    def kernel(one, other):
        return sum(np.trace(c.T @ d) for c, d in zip(one, other, strict=True))

    templates = Templates.of([Chain("y", y.reshape(4, -1), OFFSETS, np.array(BEADS))])
    expected = np.sqrt(kernel(x, x) - 2 * kernel(x, y) + kernel(y, y))
    assert templates.tuple_distances(x.reshape(4, -1)) == pytest.approx([expected], rel=1e-5)


def test_the_product_decides_where_neither_distance_would():
    pairs, template = nearest(
        [
            chain("closest windows", 1, [0, 10, 20, 50], BEADS),
            chain("closest gaps", 20, [5, 15, 25, 36], NESTED),
            chain("between", 2, [0, 11, 20, 31], CROSSED),
        ]
    )
    assert (pairs, template.id, template.distance) == ([(0, 2), (1, 3)], "between", 4 * 3)


def test_equal_separations_are_told_apart_by_the_windows():
    _, template = nearest([chain("far", 2, OFFSETS, BEADS), chain("near", 1, OFFSETS, NESTED)])
    assert (template.id, template.distance) == ("near", 0)


@pytest.mark.parametrize(
    ("known", "expected"),
    [
        ({}, "half"),
        ({"bonded": [3]}, "beads"),
        ({"forbidden": [(0, 1)]}, "nested"),
        ({"required": [(0, 2)], "bonded": [0, 2]}, "crossed"),
        ({"unbonded": [0]}, None),
    ],
)
def test_templates_that_break_a_constraint_are_passed_over(known, expected):
    patterns = {"half": [1, 0, -1, -1], "beads": BEADS, "nested": NESTED, "crossed": CROSSED}
    chains = [chain(name, i, OFFSETS, each) for i, (name, each) in enumerate(patterns.items())]
    found = nearest(chains, **known)
    assert (found and found[1].id) == expected


def test_free_cysteines_drop_out_of_template_and_query():
    template = chain("t", 0, [0, 3, 10, 20, 21, 30], [3, -1, 5, 0, -1, 2]).bonded_only()
    offsets, windows = np.array([1, 5, 15, 16, 25, 35]), np.ones((6, 1), np.float32)
    pairs, found = Templates.of([template]).nearest(windows, offsets, [1, 2, 4, 5], Constraints())
    assert (pairs, found.distance) == ([(1, 4), (2, 5)], 0)
