"""The one way in for a job, from REST and from the form."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from app.admission import check_room
from app.service import Service
from dislocate.errors import InputError, UnavailableError
from dislocate.options import Options
from dislocate.protein import Protein
from dislocate.query import build_query
from dislocate.reading import read
from dislocate.result import Refusal
from worker.chunks import split

log = logging.getLogger(__name__)

_BYTES_PER_RESIDUE = 16
"""A generous estimate of what results take in the store."""
_CONSTRAINT_CHECKS = 5_000_000
"""Records times constraints that are tried here; the worker refuses any further records."""


def submit(
    service: Service, source: str | bytes | list[Protein], options: Options, client: str
) -> str:
    """Store a job and return its id. `app.errors.status_of` gives each refusal its status."""
    settings = service.settings
    service.rate_limit.spend(client)
    options = options.model_copy(update={"methods": _methods(service, options)})
    smallest = min(settings.small_job_residues, settings.chunk_residues)
    with _records(service, source, options) as records:
        parts = list(split(_some_usable(records, options), smallest, settings.chunk_residues))
    residues = sum(part.residues for part in parts)
    small = residues <= settings.small_job_residues
    with service.admitting:
        backlog = service.store.jobs.backlog(client, small)
        check_room(backlog, small, settings)
        service.store.database.check_space((backlog.residues + residues) * _BYTES_PER_RESIDUE)
        job_id = service.store.jobs.add(parts, options, client, small)
    service.dispatcher.nudge()
    service.metrics.submitted.inc()
    total = sum(part.size for part in parts)
    log.info("job accepted", extra={"job": job_id, "records": total, "residues": residues})
    return job_id


@contextmanager
def _records(
    service: Service, source: str | bytes | list[Protein], options: Options
) -> Iterator[Iterable[Protein | Refusal]]:
    if isinstance(source, list):
        yield source
        return
    with service.reading_line.turn(source):
        yield read(
            source,
            max_residues=service.settings.max_residues,
            allow_nucleotides=options.allow_nucleotides,
            max_bytes=service.settings.max_upload_bytes,
            max_records=service.settings.max_records,
        )


def _methods(service: Service, options: Options) -> list[str]:
    """The job's methods by name, in the table's order."""
    if not options.methods:
        if defaults := service.default_methods():
            return defaults
        raise UnavailableError(
            "no_method", "No method is ready: the server needs `dislocate setup`, and a worker."
        )
    causes = service.methods()
    names = [name for name in causes if name in options.methods or "all" in options.methods]
    for name in names:
        if cause := causes[name]:
            raise UnavailableError("unavailable", f"Method {name} is unavailable. {cause}")
    return names


def _some_usable(
    records: Iterable[Protein | Refusal], options: Options
) -> Iterator[Protein | Refusal]:
    """The records, followed by the first one's fault if none of them can be predicted."""
    constraints = sum(len(value) for _, value in options if isinstance(value, list))
    first: Refusal | None = None
    usable, count = False, 0
    for count, record in enumerate(records, 1):
        if isinstance(record, Refusal):
            first = first or record
        elif not usable:
            try:
                if count * constraints <= _CONSTRAINT_CHECKS:
                    build_query(record.sequence, options)
                usable = True
            except InputError as error:
                first = first or Refusal.of(record.id, error)
        yield record
    if first and not usable:
        lead = f"None of the {count:,} records can be used. The first: " if count > 1 else ""
        raise InputError(first.error.code, lead + first.error.message)
