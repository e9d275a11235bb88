import pytest

from dislocate.errors import InputError
from dislocate.options import Options
from dislocate.query import Constraints, build_query

SEQUENCE = "MCACCGCAC"


def query(**options):
    return build_query(SEQUENCE, Options.parse(**options))


def test_the_users_numbers_become_ranks_within_the_region():
    found = query(first_residue=-2, region="1..6", require="C4 – C1", interchain="6")
    assert (found.sequence, found.start, found.position(0)) == ("CCGCAC", 4, 4)
    assert found.constraints == Constraints({(0, 2)}, set(), {0, 2}, {3})
    assert (found.known().require, found.known().interchain) == ([(4, 7)], [9])


@pytest.mark.parametrize("typed", ["2-4, 5-9", "2-4 5-9", ["2-4", "5:9"], "2 - 4;\n5..9"])
def test_typed_lists(typed):
    assert Options.parse(require=typed).require == [(2, 4), (5, 9)]


def test_a_known_state_leaves_the_others_unbonded():
    assert query(bonded="2 9", state_known=True).constraints.unbonded == {1, 2, 3}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"region": "5-30"}, "runs from 1 to 9"),
        ({"region": "6-2"}, "not a stretch"),
        ({"region": "4-9", "bonded": [2]}, "outside the region"),
        ({"require": "2-3"}, "Residue 3 is A"),
        ({"require": "2-2"}, "itself"),
        ({"require": "2-4", "forbid": "4-2"}, "both required and forbidden"),
        ({"require": "2-4, 4-5"}, "4 is in 2 required"),
        ({"require": "2-4", "unbonded": [4]}, "both bonded and unbonded"),
        ({"bonded": [2], "interchain": [2]}, "another chain and bonded"),
        ({"bonded": [2, 4, 5], "state_known": True}, "odd number"),
        ({"require": "two-four"}, "Option require"),
        ({"kingdom": "bird"}, "Option kingdom"),
    ],
)
def test_a_contradiction_is_refused_with_its_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        query(**options)
