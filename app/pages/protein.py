"""One protein's result, and predicting it again with other options."""

from fastapi import APIRouter, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from app.dependencies import Client, CurrentService
from app.pages.changes import changed
from app.pages.fields import Typed, options_of, text_in, typed_as, typed_in
from app.pages.findings import field_at_fault
from app.pages.form import go_to_job
from app.pages.rendering import page
from app.pages.repeat import repeat_calls
from app.pages.view import ResultView
from app.service import Service
from app.submission import submit
from dislocate.errors import DislocateError
from dislocate.result import Refusal, Result
from worker.store.jobs import JobStatus

router = APIRouter(prefix="/jobs/{job_id}/proteins/{number}")


@router.get("")
def show_protein(
    job_id: str,
    number: int,
    request: Request,
    service: CurrentService,
    pattern: int = Query(0, ge=0),
    letters: bool = False,
) -> Response:
    job = service.store.jobs.status(job_id)
    return protein_page(request, service, job, number, pattern=pattern, letters=letters)


@router.post("")
async def predict_again(
    job_id: str, number: int, request: Request, service: CurrentService, client: Client
) -> Response:
    """Takes every option, or one `change` to the job's own. The old job stays as it is."""
    job = await run_in_threadpool(service.store.jobs.status, job_id)
    protein = await run_in_threadpool(service.store.results.protein, job_id, number - 1)
    if not protein:
        raise DislocateError("unknown_record", f"Sequence {number:,} has no result to start from.")
    async with request.form() as form:
        change, typed = text_in(form, "change"), typed_in(form)
    if change:
        typed = typed_as(changed(job.options, change))
    try:
        new_id = await run_in_threadpool(submit, service, [protein], options_of(typed), client)
    except DislocateError as error:
        return await run_in_threadpool(
            protein_page, request, service, job, number, typed=typed, error=error
        )
    return await go_to_job(request, service, new_id)


def protein_page(
    request: Request,
    service: Service,
    job: JobStatus,
    number: int,
    *,
    pattern: int = 0,
    letters: bool = False,
    typed: Typed | None = None,
    error: DislocateError | None = None,
) -> Response:
    """`number` counts the job's records from 1."""
    record = _record(service, job, number)
    if isinstance(record, Refusal):
        return page(request, "refused.html", job=job, number=number, refusal=record)
    return page(
        request,
        "result.html",
        error,
        job=job,
        number=number,
        result=record,
        view=ResultView(record, pattern, letters),
        typed=typed or typed_as(job.options),
        faulty=error and field_at_fault(error),
        causes=service.methods(),
        calls=repeat_calls(request, job.options, record.sequence),
    )


def _record(service: Service, job: JobStatus, number: int) -> Result | Refusal:
    if record := service.store.results.one(job.id, number - 1):
        return record
    if 1 <= number <= job.total:
        raise DislocateError("not_finished", f"Sequence {number:,} has not been predicted yet.")
    raise DislocateError("unknown_record", f"The job's sequences run from 1 to {job.total:,}.")
