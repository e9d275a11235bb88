import re

import pytest
from playwright.sync_api import expect

from app.pages.changes import changed
from app.pages.view import ResultView
from dislocate.errors import InputError
from dislocate.options import Options
from dislocate.outputs import FORMATS
from dislocate.protein import Annotation
from dislocate.result import Known, Localization, Result
from tests.fixtures import drawn
from tests.fixtures.drawn import LYSOZYME, LYSOZYME_BONDS, albumin, conotoxin, lysozyme

HOSTILE = "=1+1\"'><img/src=x/onerror=alert(1)></title></svg><script>alert(2)</script>{{7*7}}"


def lit(page, selector):
    return page.locator(f"{selector}.lit")


def test_the_page_runs_from_the_verdict_to_the_folded_map(stage, page):
    page.goto(stage.show(lysozyme(notes=["Removed the final stop."])))
    expect(page.locator("#verdict")).to_contain_text("with high confidence (84%")
    expect(page.locator("#connectivity")).to_have_text("I-VIII, II-VII, III-V, IV-VI")
    expect(page.get_by_text("Removed the final stop.")).to_be_visible()
    expect(page.locator("#dislocate .wide .bond")).to_have_count(4)
    expect(page.locator("#dislocate .dissent")).to_have_text("64–76, 80–94")
    expect(page.locator("#compartment")).to_contain_text("Secretory")
    expect(page.locator("#disagreements tbody th")).to_have_text(
        ["64–76", "64–80", "76–94", "80–94"]
    )
    expect(page.locator("#pair-map svg")).to_be_hidden()
    parts = "#verdict", "#answer", "#dislocate", "#disagreements", "#pair-map"
    tops = [page.locator(part).bounding_box()["y"] for part in parts]
    assert tops == sorted(tops)
    assert page.locator("#sequence").text_content() == LYSOZYME


def test_pointing_lights_a_bond_everywhere(stage, page):
    page.goto(stage.show(lysozyme(first_residue=19)))
    page.hover("#sequence [data-at='80']")
    expect(lit(page, "#bonds tr")).to_contain_text("82–98")
    expect(lit(page, "#answer .wide .cysteine").locator(".number")).to_have_text(["82", "98"])
    expect(lit(page, "#cysteines tr")).to_have_count(2)
    expect(page.locator("#readout")).to_have_text("Cys 82 – Cys 98: 86%")
    page.hover("#dislocate .wide .cysteine[data-at='80']")
    expect(lit(page, "#disagreements tr")).to_contain_text("98–112")
    page.hover("h1")
    expect(page.locator(".lit")).to_have_count(0)


def test_switching_pattern_changes_picture_tables_and_download_alone(stage, page):
    page.goto(stage.show(lysozyme()))
    page.fill("#region", "5-129")
    page.get_by_role("link", name="Alt. 1").click()
    expect(page.locator("#connectivity")).to_have_text("I-VIII, II-VII, III-IV, V-VI")
    expect(page.locator("#bonds .differs th")).to_have_text(["64–76", "80–94"])
    expect(page.locator("#cysteines tr[data-at='64']")).to_contain_text("bonded to 76")
    expect(page.locator("#region")).to_have_value("5-129")
    with page.expect_download() as download:
        page.get_by_role("button", name="Rosetta").click()
    assert "64 76" in download.value.path().read_text().splitlines()
    page.get_by_role("link", name="Zoom to residues").click()
    expect(page.locator("#answer .wide .row")).to_have_count(2)
    page.reload()
    expect(page.locator("#pattern-1")).to_have_attribute("aria-current", "true")


def test_low_confidence_looks_different(stage, page):
    looks = []
    for result in lysozyme(), conotoxin():
        page.goto(stage.show(result))
        style = "element => ({...getComputedStyle(element)})"
        line = page.locator("#answer .wide .bond .line").first.evaluate(style)
        verdict = page.locator("#verdict").evaluate(style)
        looks.append((verdict["backgroundColor"], line["stroke"], line["strokeDasharray"]))
    assert all(sure != doubtful for sure, doubtful in zip(*looks, strict=True))


@pytest.mark.parametrize(
    ("update", "flagged"),
    [
        ({}, [34]),
        ({"localization": None}, [34]),
        ({"localization": Localization(compartment="cytoplasm")}, [34]),
        ({"localization": Localization(compartment="cytoplasm", supplied=True)}, []),
        ({"known": Known(interchain=[34])}, []),
        ({"known": Known(unbonded=[34])}, []),
    ],
)
def test_an_unexplained_cysteine_of_a_secreted_protein_is_flagged(stage, update, flagged):
    result = albumin().model_copy(update=update)
    assert [cysteine.position for cysteine in ResultView(result).maybe_interchain] == flagged
    text = stage.http.get(stage.show(result)).text
    assert ("may mean a bond to another chain" in text) == bool(flagged)
    assert not re.search(r"\bfree\b", text)


def test_a_record_offers_its_chain_and_shows_its_bonds(stage, plain_page):
    annotation = Annotation(chains=[(5, 129)], bonds=[(6, 127), (30, 115), (64, 76), (1, 2)])
    result = lysozyme(annotation=annotation, first_residue=11, description="Lysozyme C")
    plain_page.goto(stage.show(result, first_residue=11))
    expect(plain_page.locator("#annotated")).to_contain_text(
        "Predicted: 2 of 3 annotated bonds. Not predicted: 74–86. Not annotated: 74–90, 86–104."
    )
    plain_page.get_by_role("button", name="Predict on residues 15–139").click()
    plain_page.get_by_text("Waiting in the queue").wait_for()
    [protein], options = stage.submitted()
    assert (options.region, options.first_residue) == ((15, 139), 11)
    assert (protein.description, protein.annotation) == ("Lysozyme C", annotation)


def test_selected_residues_become_the_region(stage, page):
    page.goto(stage.show(lysozyme(first_residue=-9), first_residue=-9))
    first, last = (page.locator(f"#sequence [data-at='{p}']").bounding_box() for p in (30, 115))
    page.mouse.move(first["x"] + 1, first["y"] + 5)
    page.mouse.down()
    page.mouse.move(last["x"] + last["width"] - 1, last["y"] + 5, steps=3)
    page.mouse.up()
    page.get_by_role("button", name="Predict on residues 20–105").click()
    page.get_by_text("Waiting in the queue").wait_for()
    assert stage.submitted()[1].region == (20, 105)


def test_a_contradiction_keeps_the_result_and_what_was_typed(stage, page):
    page.goto(stage.show(lysozyme()))
    page.fill("#require", "6-30, 6-64")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Cysteine 6 is in 2 required bonds.")
    expect(page.locator("#require")).to_have_value("6-30, 6-64")
    page.get_by_role("link", name="Alt. 1").click()
    expect(page.locator("#bonds .differs")).to_have_count(2)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("require 64 76", {"require": [(127, 6), (64, 76)], "forbid": []}),
        ("forbid 6 127", {"require": [], "forbid": [(64, 76), (6, 127)]}),
        ("release 6 127", {"require": []}),
        ("region 60 100", {"region": (60, 100), "require": [], "unbonded": []}),
        ("region 1 70", {"region": (1, 70), "forbid": []}),
        ("whole", {"region": None}),
        ("add dislocate", {"methods": ["esm", "dislocate"]}),
    ],
)
def test_a_change_touches_only_what_it_must(change, expected):
    options = Options.parse(
        methods="esm", region="2-128", require="127-6", forbid="64-76", unbonded="30"
    )
    assert dict(changed(options, change)) == dict(options) | expected


@pytest.mark.parametrize("change", ["require 6", "add nothing", "kingdom 1 2"])
def test_an_unknown_change_is_refused(change):
    with pytest.raises(InputError):
        changed(Options(), change)


def test_every_export_is_offered_and_downloads(stage, page):
    page.goto(address := stage.show(conotoxin(), lysozyme()) + "/proteins/2")
    offered = page.locator("[name=format]").evaluate_all("all => all.map(each => each.value)")
    assert offered == list(FORMATS)
    fields = page.locator("form:has(.formats)").evaluate("form => [...new FormData(form)]")
    for name in offered:
        response = stage.http.get(
            address.replace("proteins/2", "download"), params=[*fields, ("format", name)]
        )
        assert (
            f'attachment; filename="lysozyme.{FORMATS[name].extension}"'
            in (response.headers["content-disposition"])
        )


def test_headers_stay_text(stage, page):
    result = lysozyme(id=HOSTILE, description=HOSTILE, notes=[HOSTILE])
    page.goto(stage.show(result))
    expect(page.locator("h1")).to_have_text(HOSTILE)
    assert "alert" not in "".join(page.locator("pre").all_text_contents())
    assert page.locator("main img, main script").count() == 0
    page.goto(stage.show(result, result))
    page.get_by_role("searchbox").fill(HOSTILE)
    page.keyboard.press("Enter")
    expect(page.locator("#matched")).to_contain_text("Show all")
    expect(page.get_by_role("searchbox")).to_have_value(HOSTILE)
    expect(page.locator("tbody th a").first).to_contain_text(HOSTILE[:60])
    assert page.locator("main img, main script").count() == 0
    page.goto(f"{stage.url}/")
    expect(page.locator("#recent a").last).to_contain_text(HOSTILE[:60])
    page.fill("#sequence", f">{HOSTILE}\nAC*C\n>b\nECCNPAC")
    expect(page.locator("#check")).to_contain_text(HOSTILE[:40])
    assert page.locator("main img, main script").count() == 0


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (drawn.result_of("none", "GIGAVLKV", []), "there is no cysteine"),
        (drawn.result_of("one", "C", [], method="dislocate"), "there is one cysteine"),
        (drawn.result_of("old", LYSOZYME, LYSOZYME_BONDS, method="retired"), "no confidence"),
        (drawn.receptor(tail=33_000), "120 disulfide bonds"),
        (
            Result(
                id="part",
                sequence="CAACAAC",
                region=(2, 3),
                predictions=[drawn.prediction_of("AA", [])],
            ),
            "no cysteine in residues 2-3",
        ),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_unusual_results_have_a_page(stage, result, words):
    assert words in stage.http.get(stage.show(result)).raise_for_status().text
