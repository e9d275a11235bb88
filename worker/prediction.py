"""From a claimed chunk to its results."""

from dislocate.methods import chosen_methods, versions
from dislocate.pipeline import run_pipeline
from dislocate.protein import Protein
from dislocate.result import Refusal, Result
from dislocate.run import Cache, Run
from worker.lease import Lease
from worker.settings import WorkerSettings
from worker.store.packing import unpack_records
from worker.store.queue import Claim
from worker.store.results import Outcome
from worker.store.reuse import Reuse, reuse_key


def predict_chunk(
    claim: Claim, reuse: Reuse, cache: Cache, lease: Lease, settings: WorkerSettings
) -> list[Outcome]:
    """Each distinct sequence is predicted once, and not at all if a stored job has its result."""
    records = unpack_records(claim.body)
    made_by = versions(chosen_methods(claim.options.methods, settings), settings)
    conditions = reuse_key(claim.client, claim.options.model_dump(mode="json"), made_by)
    keys = {
        r.sequence: reuse_key(conditions, r.sequence) for r in records if isinstance(r, Protein)
    }
    known: dict[str, Result | Refusal] = {}
    if settings.reuse:
        known.update(reuse.results(keys.values()))
    new = [Protein(id="", sequence=sequence) for sequence, key in keys.items() if key not in known]
    run = Run(settings, cache, lease.stop, lease.report)
    for protein, answer in zip(new, run_pipeline(new, claim.options, run), strict=True):
        known[keys[protein.sequence]] = answer
        lease.finished += 1
    return [
        Outcome.of(record)
        if isinstance(record, Refusal)
        else _outcome(record, known[keys[record.sequence]], keys[record.sequence])
        for record in records
    ]


def _outcome(protein: Protein, answer: Result | Refusal, key: str) -> Outcome:
    """Put a record's own name and notes on the answer for its sequence."""
    if isinstance(answer, Refusal):
        return Outcome.of(answer.model_copy(update={"id": protein.id}))
    own = dict(protein) | {"notes": protein.notes + answer.notes}
    return Outcome.of(answer.model_copy(update=own), key, reader_notes=len(protein.notes))
