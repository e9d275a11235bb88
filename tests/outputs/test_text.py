import pytest

from dislocate import export
from dislocate.outputs import wording
from dislocate.outputs.bridges import bridges
from dislocate.result import Localization


@pytest.mark.parametrize(
    ("number", "numeral"), [(1, "I"), (4, "IV"), (9, "IX"), (49, "XLIX"), (494, "CDXCIV")]
)
def test_roman(number, numeral):
    assert wording.roman(number) == numeral


def test_percent_never_rounds_to_a_certainty():
    shown = [wording.percent(p) for p in (0, 0.004, 0.5, 0.996, 1)]
    assert shown == ["0%", "<1%", "50%", ">99%", "100%"]


def test_verdicts(result_with):
    bonds = {(6, 127): 0.98, (30, 115): 0.4}
    assert wording.verdict(result_with(bonds, probability=0.3)) == (
        "2 disulfide bonds predicted among 8 cysteines, with low confidence "
        "(30% for the whole pattern; 1 of 2 bonds at 80% or more)."
    )
    assert wording.verdict(result_with({}, probability=0.9)).startswith(
        "No intra-chain disulfide bond predicted among 8 cysteines, with high confidence (90%"
    )
    assert "no confidence" in wording.verdict(result_with(bonds, probability=None))
    assert wording.verdict(result_with({}, region=(1, 9), first_residue=19)) == (
        "No intra-chain disulfide bond: there is one cysteine in residues 19-27."
    )


def test_bridges_end_above_their_cysteines(result_with):
    result = result_with({(2, 7): 0.9, (3, 13): 0.8}, "ECCNPACGRHYSC")
    assert list(bridges(result, result.predictions[0].bonds)) == [
        "        +---------+",
        "       +|---+     |",
        "   1  ECCNPACGRHYSC",
    ]


def test_bridges_between_rows_are_numbered_at_the_margins(result_with):
    result = result_with({(68, 142): 0.9}, "A" * 67 + "C" + "A" * 73 + "C")
    drawn = list(bridges(result, result.predictions[0].bonds))
    assert [line.strip() for line in drawn if "A" not in line] == ["+--- 1", "1 --+"]
    assert drawn[0].index("+") == drawn[1].index("C")
    assert drawn[-2].index("+") == drawn[-1].index("C")


def test_the_drawing_grows_with_the_bonds_not_with_their_spans(result_with):
    sequence = ("C" + "A" * 34) * 1000
    nested = {(1 + 35 * n, 1 + 35 * (999 - n)): 0.5 for n in range(500)}
    assert export(result_with(nested, sequence)).count("\n") < 3000


def test_report_compares_patterns_and_methods(lysozyme_result):
    report = export(lysozyme_result)
    assert "Alternative 1 with 64-76, 80-94; without 64-80, 76-94 (25%)" in report
    assert "By dislocate  with 6-30, 115-127; without 6-127" in report


def test_unpaired_cysteines_are_never_called_free(result_with):
    secreted = Localization(compartment="secretory")
    report = export(result_with({(1, 2): 0.9}, "CCAC", localization=secreted))
    assert "Cys4: no intra-chain bond; in a secreted protein, possibly a bond to another" in report
    assert "free" not in report
