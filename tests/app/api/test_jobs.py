import gzip
import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest

import dislocate
from dislocate.outputs import FORMATS
from tests.fixtures.stores import LYSOZYME, fasta, random_proteins

JOBS = "/api/v1/jobs"
TEXT = f">lysozyme hen egg\n{LYSOZYME}*\n"
OPTIONS = {"methods": "dislocate", "kingdom": "plant", "require": "6-127, 30-115"}


@pytest.fixture(scope="module")
def expected(profile_database):
    return dislocate.predict(TEXT, **OPTIONS).model_dump(mode="json")


@pytest.fixture(scope="module")
def mixed_job(live_server):
    job = live_server.submit(f"{TEXT}>broken\nACD*EFC\n>again\n{LYSOZYME}\n")
    live_server.results(job)
    return job


FORM = {"content-type": "application/x-www-form-urlencoded"}
SUBMISSIONS = {
    "json": {"json": {"sequence": TEXT} | OPTIONS},
    "json as curl -d sends it": {
        "content": json.dumps({"sequence": TEXT} | OPTIONS),
        "headers": FORM,
    },
    "form": {"content": urlencode(OPTIONS | {"sequence": TEXT}), "headers": FORM},
    "multipart text": {"data": OPTIONS, "files": {"sequence": (None, TEXT)}},
    "multipart gzip": {"data": OPTIONS, "files": {"file": gzip.compress(TEXT.encode())}},
    "bare utf-16": {"content": TEXT.encode("utf-16"), "params": OPTIONS},
    "bare as curl sends it": {"content": TEXT, "params": OPTIONS, "headers": FORM},
    "bare gzip": {"content": gzip.compress(TEXT.encode()), "params": OPTIONS},
}


@pytest.mark.parametrize("form", SUBMISSIONS)
def test_every_form_of_submission_gives_what_the_library_gives(live_server, expected, form):
    response = live_server.http.post(JOBS, **SUBMISSIONS[form])
    assert response.status_code == 202
    job = response.json()["id"]
    assert re.fullmatch("[0-9a-f]{32}", job)
    assert response.headers["Location"] == f"{JOBS}/{job}"
    assert live_server.results(job) == [expected]


def test_a_refused_record_keeps_its_place_and_a_repeat_its_own_name(live_server, mixed_job):
    first, broken, again = live_server.results(mixed_job)
    assert (broken["id"], set(broken["error"])) == ("broken", {"code", "message"})
    assert (again["id"], again["description"], again["notes"]) == ("again", "", first["notes"][1:])
    assert again["predictions"] == first["predictions"]
    status = live_server.status(mixed_job)
    assert [status[key] for key in ("total", "finished", "refused", "progress")] == [3, 3, 1, 1]


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_downloads(live_server, mixed_job, name):
    url = f"{JOBS}/{mixed_job}/result"
    result = dislocate.Result(**live_server.results(mixed_job)[2])
    one = live_server.http.get(url, params={"format": name, "index": 2, "chain": "B"})
    assert one.text == dislocate.export(result, name, chain="B")
    whole = live_server.http.get(url, params={"format": name, "download": True})
    assert whole.headers["Content-Disposition"].startswith("attachment; filename=")
    if not FORMATS[name].several:
        assert len(zipfile.ZipFile(io.BytesIO(whole.content)).namelist()) == 3


def test_records_are_sorted_and_searched(live_server, mixed_job):
    def indices(**query):
        page = live_server.http.get(f"{JOBS}/{mixed_job}/records", params=query).json()
        return page["matched"], [row["index"] for row in page["records"]]

    assert indices(sort="id", limit=2) == (3, [2, 1])
    assert indices(search="Hen") == (1, [0])


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"json": {}}, "Give `sequence`"),
        ({"json": {"sequence": 5}}, "Give `sequence`"),
        ({"json": ["ACDC"]}, "JSON object"),
        ({"content": '{"sequence": "ACDC\\ud800"}'}, "not valid JSON"),
        ({"json": {"sequence": " \n"}}, "no sequence"),
        ({"json": {"sequence": "ATGC" * 30}}, "ranslate"),
        ({"json": {"sequence": LYSOZYME, "kingdom": "mineral"}}, "kingdom"),
        ({"json": {"sequence": LYSOZYME, "method": "esm"}}, "no option 'method'"),
        ({"json": {"sequence": LYSOZYME, "methods": ["esm"]}}, "esm is unavailable"),
        ({"json": {"sequence": LYSOZYME, "require": [[6, 7]]}}, "Residue 7 is E"),
        ({"json": {"sequence": TEXT * 2, "region": "1-500"}}, "None of the 2 records"),
        ({"content": LYSOZYME, "params": {"kingdon": "plant"}}, "no option 'kingdon'"),
        ({"files": {"file": b"ACDC", "sequence": (None, "ACDC")}}, "more than once"),
        ({"content": b"--", "headers": {"content-type": "multipart/form-data"}}, "boundary"),
    ],
)
def test_a_bad_submission_is_told_the_cause(live_server, request_, cause):
    response = live_server.http.post(JOBS, **request_)
    assert response.status_code == 422
    assert cause in response.json()["error"]["message"]


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("", 405),
        ("/unknown", 404),
        (f"/{'0' * 32}/result", 404),
        ("/{}/result?index=3", 404),
        ("/{}/result?format=pdf", 422),
        ("/{}/result?format=tsv&method=esm", 422),
        ("/{}/result?fromat=tsv", 422),
        ("/{}?wait=nan", 422),
    ],
)
def test_a_bad_read_is_answered_in_json(live_server, mixed_job, path, status):
    response = live_server.http.get(JOBS + path.format(mixed_job))
    assert response.status_code == status
    assert response.json()["error"]["message"]


def test_a_hundred_clients_see_no_error_and_each_gets_its_own_result(live_server):
    proteins = random_proteins(5, length=30)

    def client(number):
        protein = proteins[number % 5].model_copy(update={"id": f"client{number}"})
        job = live_server.submit(fasta([protein]))
        for _ in range(3):
            live_server.status(job, wait=0.1)
        (result,) = live_server.results(job)
        assert (result["id"], result["sequence"]) == (protein.id, protein.sequence)
        return job

    with ThreadPoolExecutor(100) as pool:
        assert len(set(pool.map(client, range(100)))) == 100
