import pytest
from playwright.sync_api import expect

from dislocate.result import Fault, Refusal
from tests.fixtures.drawn import conotoxin, lysozyme

REFUSAL = Refusal(id="gene", error=Fault(code="nucleotides", message="This looks like DNA."))


@pytest.mark.parametrize("scripts", [True, False])
def test_the_job_page_follows_the_job_and_becomes_the_result(stage, open_page, scripts):
    page = open_page(stage.url, java_script_enabled=scripts)
    ahead, job = stage.add(), stage.add()
    page.goto(f"{stage.url}/jobs/{job}")
    expect(page.get_by_role("status")).to_contain_text("This job is number 2.")
    stage.store.erasure.delete(ahead)
    claim = stage.claim()
    stage.store.queue.renew(claim, "profile", 0)
    expect(page.get_by_role("status")).to_contain_text("Searching for homologues")
    stage.answer(claim, lysozyme())
    expect(page.locator("#verdict")).to_contain_text("4 disulfide bonds")
    assert page.url == f"{stage.url}/jobs/{job}"


def test_a_failure_is_shown_with_its_cause(stage, page):
    page.goto(f"{stage.url}/jobs/{stage.add()}")
    fault = Fault(code="tool", message="psiblast ran out of time.")
    stage.store.queue.give_up(stage.claim(), fault, retry=False)
    expect(page.get_by_role("alert")).to_contain_text("psiblast ran out of time.")


def test_a_running_batch_lists_and_downloads_what_is_done(stage, page):
    job = stage.add(3, residues=1)
    stage.answer(stage.claim(), conotoxin())
    page.goto(f"{stage.url}/jobs/{job}")
    expect(page.get_by_role("status")).to_contain_text("1 of 3 sequences done")
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON Lines").click()
    assert download.value.path().read_text().count("\n") == 1
    assert "not been predicted yet" in stage.http.get(f"{page.url}/proteins/2").text
    stage.answer(stage.claim(), lysozyme())
    stage.answer(stage.claim(), REFUSAL)
    expect(page.locator("tbody tr")).to_have_count(3)
    page.get_by_role("link", name="1 refused").click()
    page.get_by_role("link", name="gene").click()
    expect(page.locator("main")).to_contain_text("This looks like DNA.")


def test_the_summary_pages_keep_their_search_and_order(stage, plain_page):
    page = plain_page
    toxins = [conotoxin().model_copy(update={"id": f"toxin{n:02}"}) for n in range(60)]
    page.goto(stage.show(lysozyme(), *toxins))
    names = page.locator("tbody th a")
    page.get_by_role("searchbox").fill("CC-C-C")
    page.keyboard.press("Enter")
    expect(page.locator("#matched")).to_contain_text("1–50 of 60")
    page.get_by_role("link", name="Name").click()
    page.get_by_role("link", name="Name").click()
    page.get_by_role("link", name="Next").click()
    expect(names).to_have_text([f"toxin{n:02}" for n in range(9, -1, -1)])
    page.goto(page.url.replace("page=2", "page=900"))
    expect(page.locator("#matched")).to_contain_text("51–60 of 60")
    names.last.click()
    page.get_by_role("link", name="Previous").click()
    expect(page.locator("h1")).to_have_text("lysozyme")


def test_recent_jobs_are_remembered_until_they_are_deleted(stage, page):
    for result in conotoxin(), lysozyme():
        page.goto(address := stage.show(result))
    page.get_by_role("link", name="New job").click()
    expect(page.locator("#recent a")).to_have_text(["lysozyme", "GI"])
    page.locator("#recent a").first.click()
    page.get_by_text("Delete this job").click()
    page.get_by_role("button", name="Erase").click()
    expect(page.locator("#recent a")).to_have_text(["GI"])
    assert page.goto(address).status == 404


@pytest.mark.parametrize(
    ("tail", "status"),
    [
        ("x", 404),
        ("?pattern=2", 422),
        ("?pattern=-1", 422),
        ("?sort=x", 422),
        ("/proteins/0", 404),
        (f"/proteins/{10**30}", 404),
        ("/download?format=pymol&method=dislocate&min_probability=0.5", 422),
    ],
)
def test_a_wrong_address_gets_a_page(stage, tail, status):
    response = stage.http.get(stage.show(lysozyme()) + tail)
    assert response.status_code == status
    assert 'class="notice fault"' in response.text
