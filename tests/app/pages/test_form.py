import gzip

import pytest
from playwright.sync_api import expect

from app.pages.examples import EXAMPLES
from app.pages.fields import options_of, typed_as
from dislocate.options import Options
from dislocate.reading import read
from tests.fixtures.drawn import LYSOZYME

EVERY_OPTION = Options.parse(
    methods=["dislocate"],
    kingdom="plant",
    region="-9-118",
    first_residue=-9,
    require="-4-117",
    forbid="54-66, 70-84",
    bonded="54, 70",
    unbonded="20",
    interchain="105",
    state_known=True,
    localization="nucleus",
    nearest_mode="kernel",
    allow_nucleotides=True,
)


def predict(page):
    page.get_by_role("button", name="Predict bonds").click()


def fill_in(page, options):
    page.get_by_text("Options", exact=False).first.click()
    for name, value in typed_as(options).items():
        control = page.locator(f"[name={name}]")
        if name == "methods":
            for box in page.locator("[name=methods]:enabled").all():
                box.set_checked(box.get_attribute("value") in value)
        elif name == "kingdom":
            page.check(f"[name=kingdom][value={value}]")
        elif name in ("localization", "nearest_mode"):
            control.select_option(value)
        elif value == "true":
            control.check()
        else:
            control.fill(value)


def test_options_survive_being_written_into_a_form():
    assert EVERY_OPTION.model_dump(exclude_defaults=True).keys() == Options.model_fields.keys()
    assert options_of(typed_as(EVERY_OPTION)) == EVERY_OPTION
    assert options_of(typed_as(Options())) == Options()


@pytest.mark.parametrize(
    ("name", "cysteines"),
    [
        ("lysozyme", [8]),
        ("conotoxin", [6]),
        ("albumin", [35]),
        ("precursor", [8]),
        ("venom", [4, 4, 6, 4, 0, 6, 8, 10]),
    ],
)
def test_examples_read_cleanly(name, cysteines):
    proteins = list(read(EXAMPLES[name].fields["sequence"], max_residues=1000))
    assert [protein.sequence.count("C") for protein in proteins] == cysteines
    assert all("UniProt" in protein.description and not protein.notes for protein in proteins)


def test_every_option_is_kept_on_an_error_and_then_submitted(stage, plain_page):
    page = plain_page
    page.goto(f"{stage.url}/")
    typed = f"\n>a </textarea><b>\n{LYSOZYME[:50]}*{LYSOZYME[50:]}"
    page.fill("#sequence", typed)
    fill_in(page, EVERY_OPTION)
    predict(page)
    expect(page.get_by_role("alert")).to_contain_text("*")
    expect(page.locator("#sequence")).to_have_value(typed)
    expect(page.locator("#region")).to_be_visible()

    page.fill("#sequence", LYSOZYME)
    predict(page)
    expect(page.get_by_text("Waiting in the queue")).to_be_visible()
    [protein], options = stage.submitted()
    assert (protein.sequence, options) == (LYSOZYME, EVERY_OPTION)


def test_the_form_fits_one_screen_and_names_what_is_unavailable(stage, open_page):
    page = open_page(stage.url, viewport={"width": 1280, "height": 680})
    page.goto(f"{stage.url}/")
    expect(page.get_by_role("button", name="Predict bonds")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Animal")).to_be_checked()
    page.click("summary")
    expect(page.locator("[value=esm-fast]")).to_be_disabled()
    expect(page.locator("label:has([value=esm-fast]) code")).to_have_text(
        "dislocate setup --method esm-fast"
    )


def test_faults_are_named_while_typing(stage, page):
    page.goto(f"{stage.url}/")
    report = page.locator("#check")
    page.fill("#sequence", "ATGGCGTACGTTAGC" * 8)
    expect(report).to_contain_text("DNA")
    expect(page.locator("#sequence")).to_have_attribute("aria-invalid", "true")
    page.fill("#sequence", f"{LYSOZYME}*")
    expect(report).to_contain_text("1 sequence, with 129 residues and 8 cysteines.")
    expect(report).to_contain_text("stop")
    page.click("summary")
    page.fill("#require", "6-126")
    expect(report).to_have_text("Residue 126 is G, not a cysteine.")
    page.fill("#region", "start")
    expect(page.locator("[aria-invalid=true]")).to_have_id("region")
    assert stage.claim() is None


def test_an_examples_region_does_not_outlive_its_sequence(stage, page):
    page.goto(f"{stage.url}/")
    page.get_by_role("link", name="Precursor").click()
    expect(page.locator("#check")).to_contain_text("58 residues and 6 cysteines in the region")
    predict(page)
    page.wait_for_url("**/jobs/*")
    page.go_back()
    expect(page.locator("#check")).to_contain_text("58 residues and 6 cysteines in the region")
    expect(page.locator("#region")).to_be_visible()
    page.fill("#sequence", LYSOZYME)
    expect(page.locator("#region")).to_have_value("")


def test_a_file_is_uploaded_but_never_together_with_text(stage, page):
    page.goto(f"{stage.url}/?example=lysozyme")
    content = gzip.compress(">é\nECCNPACGRHYSC\n".encode("utf-16"))
    page.set_input_files("#file", {"name": "a.gz", "mimeType": "text/plain", "buffer": content})
    expect(page.locator("#check")).to_contain_text("both pasted text and a file")
    page.fill("#sequence", "")
    expect(page.locator("#check")).to_contain_text("13 residues")
    predict(page)
    page.wait_for_url("**/jobs/*")
    [protein], _ = stage.submitted()
    assert (protein.id, protein.sequence) == ("é", "ECCNPACGRHYSC")


@pytest.mark.parametrize(
    ("fields", "file", "status", "cause"),
    [
        ({}, ("", b""), 422, "Paste a sequence or choose a file"),
        ({}, ("a.fa", b""), 422, "The file is empty"),
        ({}, ("a.fa", b"A" * 2**21), 413, "limit of 1 MB"),
        ({"sequence": "ECCNPAC"}, ("a.fa", b"ECC"), 422, "To send a.fa again"),
        ({"sequence": "ECCNPAC", "kingdom": "x"}, ("", b""), 422, "kingdom"),
        ({"sequence": "ECCNPAC", "region": "2-80"}, ("", b""), 422, "runs from 1 to 7"),
        ({"sequence": "ECCNPAC", "methods": "esm-fast"}, ("", b""), 422, "unavailable"),
    ],
)
def test_a_refusal_gives_the_form_back_with_the_cause(stage, fields, file, status, cause):
    response = stage.http.post(f"{stage.url}/jobs", data=fields, files={"file": file})
    assert response.status_code == status
    assert cause in response.text
    assert f"{fields.get('sequence', '')}</textarea>" in response.text


def test_a_huge_paste_is_not_sent_back(live_server):
    fields = {"sequence": "A" * 4_000_001, "region": "1-20"}
    response = live_server.http.post("/jobs", data=fields)
    assert response.status_code == 422
    assert "too long to show again" in response.text
    assert 'value="1-20"' in response.text and len(response.text) < 50_000
