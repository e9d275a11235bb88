from concurrent.futures import ThreadPoolExecutor

from dislocate.result import Fault
from tests.fixtures.services import until
from tests.fixtures.stores import neighbours_bonded, random_proteins

ONE, FOUR = random_proteins(1), random_proteins(4)


def test_chunks_committed_out_of_order_come_back_in_input_order(bench):
    bench.store.roster.announce("first", 4, ["dislocate"])
    job = bench.add(FOUR)
    claims = [bench.claim() for _ in FOUR]
    for count, claim in enumerate(reversed(claims)):
        status = bench.store.jobs.status(job)
        assert (status.status, status.finished) == ("running", count)
        assert bench.commit(claim)
    assert bench.store.jobs.status(job).status == "done"
    assert list(bench.store.results.stream(job)) == list(map(neighbours_bonded, FOUR))


def test_a_slot_is_kept_for_small_jobs(bench):
    batch = bench.add(FOUR)
    assert bench.claim().job_id == batch
    assert bench.claim() is None
    assert bench.store.queue.wake_ups_needed() == 0
    small = bench.add(ONE, small=True)
    assert bench.store.queue.wake_ups_needed() == 1
    assert bench.claim().job_id == small


def test_small_jobs_go_first_but_do_not_starve_a_batch(bench):
    batch = bench.add(FOUR)
    small = [bench.add(ONE, small=True) for _ in range(3)]
    positions = [bench.store.jobs.status(job).queue_position for job in [*small, batch]]
    assert positions == [1, 2, 3, 4]
    assert [bench.claim().job_id, bench.claim().job_id] == [small[0], batch]
    assert bench.claim() is None


def test_clients_take_turns_and_so_do_their_jobs(bench):
    first, second = bench.add(FOUR[:2]), bench.add(FOUR[:2])
    other = bench.add(FOUR[:3], client="bob")
    assert bench.drain() == [first, other, second, other, first, other, second]


def test_a_worker_takes_only_what_it_has_the_models_for(bench):
    job = bench.add(ONE, methods=["esm", "dislocate"])
    assert bench.claim() is None
    bench.store.roster.announce("second", 1, ["esm", "dislocate", "nearest"])
    assert bench.claim("second").job_id == job


def test_a_chunk_commits_once_however_often_it_is_delivered(bench):
    job = bench.add(ONE)
    stale = bench.claim()
    bench.kill()
    fresh = bench.claim()
    assert not bench.store.queue.renew(stale, None, 0)
    assert [bench.commit(claim) for claim in (stale, fresh, fresh)] == [False, True, False]
    bench.store.queue.give_up(stale, Fault(code="late", message="Late."), retry=False)
    assert bench.store.jobs.status(job).status == "done"
    assert len(list(bench.store.results.stream(job))) == 1


def test_racing_workers_never_share_a_chunk(open_bench):
    benches = [open_bench() for _ in range(4)]
    benches[0].store.roster.announce("first", 4, ["dislocate"])
    job = benches[0].add(random_proteins(40))
    with ThreadPoolExecutor(4) as pool:
        done = list(pool.map(lambda bench: bench.drain(), benches))
    assert sum(map(len, done)) == benches[0].store.jobs.status(job).finished == 40


def test_only_a_lapsed_lease_frees_a_chunk(open_bench):
    steady, hasty = open_bench(), open_bench(lease_seconds=0.05)
    steady.store.roster.announce("first", 1, ["dislocate"])
    steady.add(ONE)
    claim = steady.claim()
    steady.store.queue.recover()
    assert hasty.store.queue.renew(claim, "profile", 0)
    again = until(lambda: steady.store.queue.recover() or steady.claim(), "the lease to lapse")
    assert again.attempt == 2


def test_a_chunk_that_keeps_killing_its_worker_fails_and_spares_its_neighbour(bench):
    killer = bench.add(FOUR, residues=120)
    neighbour = bench.add(ONE, small=True)
    for _ in range(2):
        assert {bench.claim().job_id, bench.claim().job_id} == {killer, neighbour}
        bench.kill()
    alone = bench.claim()
    assert (alone.job_id, bench.claim()) == (neighbour, None)
    bench.commit(alone)
    assert bench.claim().job_id == killer
    bench.add(ONE, small=True)
    assert bench.claim() is None
    bench.kill()
    error = bench.store.jobs.status(killer).error
    assert error.code == "worker_lost"
    assert "records 1 to 2, in each of 3 attempts" in error.message
    assert bench.store.jobs.status(neighbour).status == "done"


def test_a_clean_shutdown_costs_no_attempt(bench):
    bench.add(ONE)
    for _ in range(5):
        claim = bench.claim()
        assert claim.attempt == 1
        bench.store.roster.retire("first")
        assert not bench.store.queue.holds(claim)
        assert bench.claim() is None
        bench.store.roster.announce("first", 1, ["dislocate"])


def test_only_a_job_that_no_worker_can_run_stalls(open_bench):
    bench = open_bench(stall_timeout=1e-6)
    patient, orphan = bench.add(ONE), bench.add(ONE, methods=["esm"])
    bench.store.queue.fail_unattended(since=0)
    assert bench.store.jobs.status(orphan).status == "queued"
    bench.store.queue.fail_unattended(since=1)
    assert bench.store.jobs.status(orphan).error.code == "no_worker"
    assert bench.store.jobs.status(patient).status == "queued"
