"""Every kind of page on a phone and a desktop, in light and dark, and by keyboard alone."""

import pytest
from playwright.sync_api import expect

from dislocate.protein import Annotation
from dislocate.result import Fault, Refusal
from tests.fixtures.browser import PHONE, serious_findings
from tests.fixtures.drawn import albumin, conotoxin, lysozyme, receptor


def tab_to(page, selector):
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
            return
    pytest.fail(f"Tab does not reach {selector}.")


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light", "viewport": PHONE}, {"color_scheme": "dark"}],
    ids=["light phone", "dark desktop"],
)
def test_pages_fit_the_screen_and_satisfy_axe(stage, open_page, options):
    page = open_page(stage.url, **options)
    record = lysozyme(annotation=Annotation(chains=[(5, 129)], bonds=[(6, 30)]), notes=["A note."])
    refusal = Refusal(id="gene", error=Fault(code="nucleotides", message="This looks like DNA."))
    unbroken = conotoxin().model_copy(update={"id": "W" * 300, "description": "W" * 900})
    addresses = [
        stage.show(record) + "?pattern=1",
        stage.show(unbroken),
        stage.show(lysozyme(), unbroken, albumin(), refusal),
        f"{stage.url}/jobs/{stage.add()}",
        f"{stage.url}/jobs/unknown",
        f"{stage.url}/?example=precursor",
    ]
    for address in addresses:
        page.goto(address)
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        if "pattern" in address:
            page.hover("#bonds .differs th")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), address
        ids = page.locator("[id]").evaluate_all("all => all.map(each => each.id)")
        assert len(ids) == len(set(ids)), address
        assert serious_findings(page) == [], address
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert (int(background[4:].split(",")[0]) < 64) == (options["color_scheme"] == "dark")


@pytest.mark.parametrize("viewport", [PHONE, {"width": 1280, "height": 900}], ids=["phone", "desk"])
def test_diagrams_stay_readable(stage, open_page, viewport):
    """As the browser lays them out: no number is tiny, cut off, or on top of another."""
    page = open_page(stage.url, viewport=viewport)
    for result in conotoxin(), albumin(), receptor():
        page.goto(stage.show(result))
        diagram = page.locator("#answer .diagram:visible")
        frame = diagram.bounding_box()
        boxes = diagram.locator(".number").evaluate_all(
            "all => all.map(each => each.getBoundingClientRect().toJSON())"
        )
        assert len(boxes) == result.sequence.count("C")
        for index, box in enumerate(boxes):
            assert box["height"] >= 10
            assert frame["x"] <= box["left"] < box["right"] <= frame["x"] + frame["width"]
            for other in boxes[index + 1 : index + 4]:
                assert abs(box["y"] - other["y"]) > 9 or box["right"] <= other["left"]


def test_the_keyboard_alone_reaches_everything(stage, page):
    page.goto(f"{stage.url}/")
    tab_to(page, "[href$=lysozyme]")
    page.keyboard.press("Enter")
    tab_to(page, "button.primary")
    page.keyboard.press("Enter")
    page.wait_for_url("**/jobs/*")
    stage.answer(stage.claim(), lysozyme())
    page.wait_for_selector("main.linked")

    tab_to(page, "#pattern-1")
    page.keyboard.press("Enter")
    expect(page.locator("#pattern-1[aria-current]")).to_be_focused()
    tab_to(page, ".picture")
    for key, readout in (("Right", "6 – Cys 127"), ("Right", "30 – Cys 115"), ("Left", "6 – Cys")):
        page.keyboard.press(f"Arrow{key}")
        expect(page.locator("#readout")).to_contain_text(readout)
    tab_to(page, "[value='forbid 64 76']")
    expect(page.locator("#readout")).to_contain_text("Cys 64 – Cys 76")
    expect(page.locator("#sequence .lit")).to_have_count(2)
    page.keyboard.press("Enter")
    page.get_by_text("Waiting in the queue").wait_for()
    assert stage.submitted()[1].forbid == [(64, 76)]
