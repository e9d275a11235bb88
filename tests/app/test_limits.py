"""Limits, on a server whose jobs stay queued: it has a broker's address but no worker."""

import gzip
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from app.admission import RateLimit
from app.errors import Busy
from tests.fixtures.services import Launcher, Redis, until
from tests.fixtures.stores import LYSOZYME, fasta, random_proteins

JOBS = "/api/v1/jobs"
LIMIT = 1_000_000


@pytest.fixture(scope="module")
def server(tmp_path_factory, profile_database):
    folder = tmp_path_factory.mktemp("limits")
    with ExitStack() as stack:
        yield Launcher(folder, stack, {}).server(
            broker_url=Redis(folder).url,
            max_upload_bytes=LIMIT,
            max_records=100,
            max_client_jobs=2,
            max_queued_jobs=3,
            submissions_per_minute=30,
            upload_timeout=3,
        )


@pytest.fixture
def post(server, request):
    """Posts as a client of the test's own, named as a reverse proxy would, and deletes after."""
    jobs = []

    def posted(client="", **arguments):
        headers = {"X-Forwarded-For": f"{request.node.originalname}{client}"}
        response = server.http.post(JOBS, headers=headers, **arguments)
        jobs.append(response.headers.get("Location"))
        return response

    yield posted
    for location in filter(None, jobs):
        server.http.delete(location)


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def begin_upload(server, declared, sent):
    connection = socket.create_connection(("127.0.0.1", httpx.URL(server.url).port), timeout=60)
    head = f"POST {JOBS} HTTP/1.1\r\nHost: test\r\nContent-Length: {declared}\r\n\r\n"
    connection.sendall(head.encode() + b"A" * sent)
    return connection


def test_size_is_limited_however_the_bytes_arrive(post):
    assert refusal(post(json={"sequence": "A" * (LIMIT + 1)})) == (413, "too_large")
    assert refusal(post(content=(b"A" * 100_000 for _ in range(30)))) == (413, "too_large")
    assert refusal(post(files={"file": b"A" * 2 * LIMIT})) == (413, "too_large")
    assert refusal(post(content=gzip.compress(b"A" * 100 * LIMIT, 1))) == (413, "too_large")


def test_bodies_that_swell_when_parsed_are_refused(live_server):
    form = {"content-type": "application/x-www-form-urlencoded"}
    escapes = live_server.http.post(JOBS, content=b"sequence=" + b"%41" * 10**6, headers=form)
    brackets = live_server.http.post(JOBS, json={"sequence": "ACDC", "require": [[]] * 10**6})
    assert refusal(escapes) == refusal(brackets) == (413, "too_large")


def test_a_declared_size_is_refused_before_the_body_is_sent(server):
    with begin_upload(server, 10**12, 0) as connection:
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_count_and_length_are_limited(post):
    assert post(content=fasta(random_proteins(100))).status_code == 202
    assert refusal(post(content=fasta(random_proteins(101)))) == (413, "too_many")
    assert refusal(post(content=fasta(random_proteins(1, 50_001)))) == (422, "too_long")


def test_stalled_uploads_hold_up_only_other_large_ones_and_not_for_long(server, post):
    large = fasta(random_proteins(20, 40_000))
    with ExitStack() as stack:
        stalled = [stack.enter_context(begin_upload(server, LIMIT, LIMIT - 1)) for _ in range(3)]
        assert post(content=LYSOZYME).status_code == 202
        assert sorted(each.recv(12)[-3:] for each in stalled) == [b"408", b"408", b"429"]
    assert post(content=large).status_code == 202


def test_the_queue_is_limited_for_each_client_and_in_all(server, post):
    first = post(content=LYSOZYME)
    assert post(content=LYSOZYME).status_code == 202
    assert refusal(post(content=LYSOZYME)) == (429, "too_many_jobs")
    last = post("other", content=LYSOZYME)
    full = post("other", content=LYSOZYME)
    assert (refusal(full), full.headers["Retry-After"]) == ((429, "queue_full"), "10")
    assert post(content=fasta(random_proteins(100))).status_code == 202
    assert server.http.get(last.headers["Location"]).json()["queue_position"] == 3
    assert refusal(server.http.get(f"{last.headers['Location']}/result")) == (409, "not_finished")
    server.http.delete(first.headers["Location"])
    assert post("other", content=LYSOZYME).status_code == 202


def test_the_rate_is_limited_for_each_client(post):
    limited = until(lambda: (r := post(content="")).status_code == 429 and r, "the limit", 20)
    assert limited.json()["error"]["code"] == "rate_limited"
    assert limited.headers["Retry-After"] in {"1", "2"}
    assert post("other", content=LYSOZYME).status_code == 202


def test_the_allowance_comes_back_with_time(monkeypatch):
    limit, now = RateLimit(3), [1000.0]
    monkeypatch.setattr("app.admission.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    for _ in range(3):
        limit.spend("ann")
    with pytest.raises(Busy, match="in 20 s"):
        limit.spend("ann")
    now[0] += 20
    limit.spend("ann")
    with pytest.raises(Busy):
        limit.spend("ann")


def test_waiting_takes_no_thread_and_ends_with_the_job(server, post):
    location = post(content=LYSOZYME).headers["Location"]
    with ThreadPoolExecutor(60) as pool:
        waits = [pool.submit(server.http.get, f"{location}?wait=100") for _ in range(60)]
        time.sleep(1)
        assert server.http.get(location).json()["status"] == "queued"
        assert not any(wait.done() for wait in waits)
        server.http.delete(location)
        answers = {wait.result().json().get("status", "unknown") for wait in waits}
    assert "cancelled" in answers <= {"cancelled", "unknown"}
