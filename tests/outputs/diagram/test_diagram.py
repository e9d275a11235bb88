from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dislocate.outputs.diagram import diagram, pair_map, sketch
from dislocate.outputs.diagram.layout import lay_out
from dislocate.result import Known, Result
from tests.fixtures import drawn


def parts(text, kind):
    root = ElementTree.fromstring(text)
    return [each for each in root.iter() if kind in each.get("class", "").split()]


def words(element):
    return [each.text for each in element.iter() if each.tag.endswith("text")]


@st.composite
def proteins(draw):
    gaps = draw(st.lists(st.sampled_from([0, 0, 1, 5, 40, 900]), min_size=2, max_size=60))
    sequence = "C".join("A" * gap for gap in gaps)
    order = draw(st.permutations([p for p, r in enumerate(sequence, 1) if r == "C"]))
    order = order[: draw(st.integers(0, len(order)))]
    return sequence, sorted(tuple(sorted(p)) for p in zip(order[::2], order[1::2], strict=False))


@settings(max_examples=60)
@given(proteins(), st.sampled_from([270, 880]), st.booleans())
def test_layout_holds_every_residue_and_keeps_bonds_apart(protein, width, letters):
    sequence, pairs = protein
    rows = lay_out(sequence, 1, drawn.bonds_of(pairs), width=width, slot=17, letters=letters)
    assert [p for row in rows for p in range(row.first, row.last + 1)] == [
        *range(1, len(sequence) + 1)
    ]
    for row in rows:
        assert row.width <= width + 0.02
        places = [row.x(p) for p in range(row.first, row.last + 1) if sequence[p - 1] == "C"]
        assert all(right - left > 16.99 for left, right in pairwise(places))
        touching = [pair for pair in pairs if any(row.first <= p <= row.last for p in pair)]
        assert sorted((each.bond.a, each.bond.b) for each in row.bridges) == touching
        for one, other in combinations(row.bridges, 2):
            assert one.lane != other.lane or one.right < other.left or other.right < one.left


@settings(max_examples=30)
@given(proteins(), st.integers(-(10**9) + 1, 10**9 - 1))
def test_every_cysteine_has_the_users_number(protein, first_residue):
    sequence, pairs = protein
    result = drawn.result_of("p", sequence, pairs, probabilities=[0.9, 0.3])
    text = diagram(result.model_copy(update={"first_residue": first_residue}), width=340)
    numbers = [index + first_residue for index, residue in enumerate(sequence) if residue == "C"]
    assert [int(each.text) for each in parts(text, "number")] == numbers
    assert {each.get("data-at") for each in parts(text, "bond")} == {f"{a} {b}" for a, b in pairs}


def test_a_peptide_is_spelt_out():
    [row] = parts(diagram(drawn.conotoxin()), "row")
    letters = [each for each in row.iter() if (each.text or "").isalpha()]
    assert (
        "".join(e.text for e in sorted(letters, key=lambda e: float(e.get("x")))) == "ECCNPACGRHYSC"
    )


def test_rows_break_between_domains():
    text = diagram(drawn.receptor())
    assert 5 < len(parts(text, "row")) < 12
    assert len(parts(text, "bond")) == 120


def test_a_bond_across_rows_names_its_partner_at_both_ends():
    text = diagram(drawn.result_of("p", f"C{'A' * 35_000}C", [(1, 35_002)]))
    assert [words(bond) for bond in parts(text, "bond")] == [["35002"], ["1"]]
    assert len(parts(text, "row")) < 15


def test_probability_sets_the_stroke():
    result = drawn.result_of(
        "p", "C" * 6, [(1, 2), (3, 4), (5, 6)], probabilities=[0.999, 0.6, 0.2]
    )
    bonds = sorted(parts(diagram(result), "bond"), key=lambda bond: bond.get("data-at"))
    lines = [bond.find("*[@class='line']") for bond in bonds]
    widths = [float(line.get("stroke-width")) for line in lines]
    assert widths[0] > widths[1] > widths[2]
    assert [bool(line.get("stroke-dasharray")) for line in lines] == [False, False, True]
    assert [words(bond) for bond in bonds] == [[">99%"], ["60%"], ["20%"]]


def test_each_state_is_marked_and_explained():
    result = drawn.result_of("p", "C" * 5, [(1, 2)], metal=[4])
    text = diagram(result.model_copy(update={"known": Known(require=[(1, 2)], interchain=[5])}))
    states = [each.get("class").split()[1] for each in parts(text, "cysteine")]
    assert states == ["bonded", "bonded", "unpaired", "metal", "interchain"]
    assert {each.get("class").split()[1] for each in parts(text, "key")} == {*states, "fixed"}


def test_a_region_is_drawn_alone():
    prediction = drawn.prediction_of("AAACAACA", [(4, 7)])
    result = Result(id="p", sequence="CWWCAACAW", region=(4, 8), predictions=[prediction])
    [row] = parts(diagram(result), "row")
    assert sorted(words(row)) == sorted([*"CAACA", "4", "8", "4", "7"])


def test_an_alternative_replaces_the_bonds():
    result = drawn.lysozyme()
    text = diagram(result, bonds=result.predictions[0].alternatives[0].bonds[2:])
    assert {each.get("data-at") for each in parts(text, "bond")} == {"64 76", "80 94"}
    assert "no intra-chain bond in this pattern" in text


@pytest.mark.parametrize(
    "name", ['"><script>&]]>', "a\x00\x1b\ufffeb", "蛋白", "W" * 100_000], ids=len
)
def test_a_header_stays_text(name):
    text = diagram(drawn.conotoxin().model_copy(update={"id": name}))
    heading = words(ElementTree.fromstring(text))[0]
    assert heading[:20] == "".join(c if c.isprintable() else " " for c in name[:20])
    assert "<script" not in text and len(text) < 10_000


def test_a_notebook_gets_a_standalone_picture_without_styles():
    text = drawn.lysozyme()._repr_svg_()
    assert ElementTree.fromstring(text).tag == "{http://www.w3.org/2000/svg}svg"
    assert "predicted by esm" in text and "style" not in text


def test_the_map_is_symmetric_and_outlines_the_best_pattern():
    result = drawn.lysozyme()
    cells = parts(pair_map(result, result.predictions[0]), "cell")
    shade = {(cell.get("x"), cell.get("y")): cell.get("fill-opacity") for cell in cells}
    assert len(shade) == 12
    assert shade == {(y, x): opacity for (x, y), opacity in shade.items()}
    assert sum("stroke" in cell.attrib for cell in cells) == 8


def test_a_sketch_is_drawn_only_where_it_can_be_read():
    assert len(parts(sketch(drawn.conotoxin().predictions[0]), "doubtful")) == 2
    assert sketch(drawn.receptor().predictions[0]) == ""
