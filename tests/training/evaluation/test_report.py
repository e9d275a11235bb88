import re
from math import nan

import pytest

from training.__main__ import ACCURACY_PAGE
from training.evaluation.report.findings import verdict
from training.evaluation.report.goals import Goal
from training.evaluation.report.page import TABLES


def test_the_page_has_a_place_for_every_table():
    marked = re.findall(r"<!-- table: (\S+) -->", ACCURACY_PAGE.read_text(encoding="utf-8"))
    assert sorted(marked) == sorted(TABLES)


@pytest.mark.parametrize(
    ("value", "ceiling", "expected"),
    [
        (74.99, False, "**missed**"),
        (75, False, "met"),
        (75.01, True, "**missed**"),
        (3, True, "met"),
        (nan, True, "not measured"),
    ],
)
def test_a_goal_is_judged_before_rounding(value, ceiling, expected):
    assert Goal("esm", "Qp", 75, value, ceiling=ceiling).row()[-1] == expected


@pytest.mark.parametrize(
    ("interval", "expected"),
    [
        ((1, 5), "holds"),
        ((1, 3), "holds, but smaller"),
        ((-1, 5), "undecided"),
        ((-1, 3), "**does not reproduce**"),
        ((-3, -1), "**reversed**"),
    ],
)
def test_a_finding_is_judged_by_whether_its_interval_holds_zero_and_the_paper(interval, expected):
    assert verdict(4, interval) == expected
