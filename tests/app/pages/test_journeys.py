"""Three people's work from the form to the download, with real methods behind the server."""

import json
import os
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from tests.fixtures.drawn import LYSOZYME, LYSOZYME_BONDS
from tests.fixtures.services import PATIENCE, ROOT

RECORD = f"""\
ID   LYSC_CHICK              Reviewed;         147 AA.
AC   P00698;
DE   RecName: Full=Lysozyme C;
OS   Gallus gallus (Chicken).
FT   SIGNAL          1..18
FT   CHAIN           19..147
FT                   /note="Lysozyme C"
FT   DISULFID        24..145
FT   DISULFID        48..133
FT   DISULFID        82..98
FT   DISULFID        94..112
SQ   SEQUENCE   147 AA;  16239 MW;  0000000000000000 CRC64;
     MRSLLILVLCFLPLAALG{LYSOZYME}
//
"""


@pytest.fixture
def page(live_server, open_page):
    """The form of a server that has the profile methods alone."""
    page = open_page(live_server.url)
    page.goto(f"{live_server.url}/")
    return page


def predict(page, button="Predict bonds"):
    """Press a button that starts a job, and return the first result as the API gives it."""
    before = page.url
    page.get_by_role("button", name=button).click()
    page.wait_for_url(lambda url: url != before and "/jobs/" in url)
    page.wait_for_selector("#download", timeout=PATIENCE * 1000)
    address = page.url.replace("/jobs/", "/api/v1/jobs/") + "/result"
    return page.request.get(address).json()["results"][0]


def download(page, title):
    with page.expect_download() as started:
        page.get_by_role("button", name=title).click()
    return started.value.path()


def pairs(result):
    return [(bond["a"], bond["b"]) for bond in result["predictions"][0]["bonds"]]


def test_checking_one_protein_before_expressing_it(language_models, start_server, open_page):
    server = start_server(cache_dir=language_models)
    page = open_page(server.url)
    page.goto(f"{server.url}/")
    page.fill("#sequence", RECORD)
    page.click("summary")
    page.uncheck("[name=methods][value=esm]")
    page.check("[name=methods][value=esm-fast]")
    predict(page)
    result = predict(page, "Predict on residues 19–147")
    assert pairs(result) == [(a + 18, b + 18) for a, b in LYSOZYME_BONDS]
    expect(page.locator("#verdict")).to_contain_text("among 8 cysteines in residues 19-147")
    expect(page.locator("#bonds tbody th")).to_have_text([f"{a}–{b}" for a, b in pairs(result)])
    expect(page.locator("#annotated")).to_contain_text("Predicted: 4 of 4 annotated bonds.")
    expect(page.locator("#dislocate .wide .diagram")).to_be_visible()
    expect(page.locator("#compartment")).to_contain_text(
        result["localization"]["compartment"], ignore_case=True
    )
    page.get_by_text("Pair-probability map").click()
    expect(page.locator("#pair-map [data-at='24 145']")).to_be_visible()
    page.get_by_role("link", name="Alt. 1").click()
    expect(page.get_by_text("This is alternative 1.")).to_be_visible()
    page.get_by_role("link", name="Best").click()
    a, b = pairs(result)[0]
    assert (a, b) not in pairs(predict(page, f"Forbid {a}–{b}"))
    assert pairs(predict(page, f"Allow {a}–{b}")) == pairs(result)


def test_setting_up_a_simulation(page):
    page.get_by_role("link", name="Lysozyme").click()
    page.click("summary")
    page.fill("#first_residue", "101")
    page.fill("#require", "106-227")
    result = predict(page)
    expect(page.locator("#bonds tr[data-at='6 127']")).to_contain_text("fixed by you")
    page.get_by_label("Chain id").fill("B")
    lines = download(page, "SSBOND").read_text().splitlines()
    written = [
        (line[15], int(line[17:21]), int(line[31:35])) for line in lines if line[:6] == "SSBOND"
    ]
    assert written == [("B", a + 100, b + 100) for a, b in pairs(result)]

    curl, python, command = page.locator("pre").all_text_contents()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def run(*arguments):
        settings = {"PATH": path, "no_proxy": "*", "DISLOCATE_THREADS": "1"}
        output = subprocess.check_output(arguments, env=os.environ | settings, cwd=ROOT, text=True)
        return json.loads(output)

    assert pairs(run("bash", "-c", curl)["results"][0]) == pairs(result)
    assert pairs(run("bash", "-c", f"{command} --format jsonl")) == pairs(result)
    assert pairs(run("python", "-c", f"{python}\nprint(result.model_dump_json())")) == pairs(result)


def test_scanning_a_venom(page, tmp_path):
    peptides = (ROOT / "static/examples/venom.fasta").read_text()
    (tmp_path / "proteins.fasta").write_text(f"{peptides}>contig\n{'ATGGCGTACGTTAGC' * 8}\n")
    page.set_input_files("#file", tmp_path / "proteins.fasta")
    expect(page.locator("#check")).to_contain_text("8 sequences")
    predict(page)
    expect(page.locator("tbody tr").last).to_contain_text("DNA")
    page.get_by_role("link", name="Cys", exact=True).click()
    expect(page.locator("tbody th a").first).to_have_text("bungarotoxin")
    assert len(download(page, "Table of proteins").read_text().splitlines()) == 1 + 9
    assert {"GI.svg", "apamin.svg"} < set(ZipFile(download(page, "Diagram")).namelist())

    curl = ["bash", "-c", page.locator("pre").first.text_content()]
    output = subprocess.check_output(curl, cwd=tmp_path, env=os.environ | {"no_proxy": "*"})
    assert len(json.loads(output)["results"]) == 9

    page.get_by_role("searchbox").fill("omega")
    page.keyboard.press("Enter")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_role("link", name="MVIIA").click()
    expect(page.locator(".notation")).to_contain_text("C-C-CC-C-C")
