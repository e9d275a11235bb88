"""A job's own address: its progress, then its one result or the summary of many."""

from math import ceil
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel, Field

from app.api.results import ResultQuery, get_result
from app.dependencies import CurrentService
from app.pages.protein import protein_page
from app.pages.rendering import address, page
from app.pages.repeat import repeat_calls
from app.service import Service
from dislocate.result import Refusal
from worker.store.jobs import JobStatus
from worker.store.results import SummarySort
from worker.store.tables import UNFINISHED

router = APIRouter(prefix="/jobs/{job_id}")

ROWS = 50
HELD_SECONDS = 1.0


class JobQuery(BaseModel):
    search: str = ""
    sort: SummarySort = "index"
    descending: bool = False
    page: int = Field(1, ge=1, le=10**7)
    pattern: int = Field(0, ge=0)
    letters: bool = False


@router.get("")
def show_job(
    job_id: str, query: Annotated[JobQuery, Query()], request: Request, service: CurrentService
) -> Response:
    job = service.store.jobs.status(job_id)
    if job.total == 1 and job.status == "done":
        return protein_page(request, service, job, 1, pattern=query.pattern, letters=query.letters)
    if job.total > 1 and job.finished:
        return _summary_page(request, service, job, query)
    return page(request, "waiting.html", job=job, unfinished=job.status in UNFINISHED)


@router.get("/progress")
async def show_progress(job_id: str, request: Request, service: CurrentService) -> Response:
    """The progress panel alone, after a moment; no content as soon as the job has ended."""
    job = await service.wait(job_id, HELD_SECONDS)
    if job.status not in UNFINISHED:
        return Response(status_code=204)
    return page(request, "progress.html", job=job)


@router.get("/download")
def download(
    job_id: str, query: Annotated[ResultQuery, Query()], service: CurrentService
) -> Response:
    """The API's download, at an address where a refusal is shown as a page."""
    return get_result(job_id, query.model_copy(update={"download": True}), service)


@router.post("/delete")
def delete_job(job_id: str, request: Request, service: CurrentService) -> Response:
    service.delete(job_id)
    return RedirectResponse(address(request, "/"), 303)


def _summary_page(request: Request, service: Service, job: JobStatus, query: JobQuery) -> Response:
    order = query.search, query.sort, query.descending
    number = query.page
    found = service.store.results.summary(job.id, *order, (number - 1) * ROWS, ROWS)
    if number > (pages := max(1, ceil(found.matched / ROWS))):
        number = pages
        found = service.store.results.summary(job.id, *order, (number - 1) * ROWS, ROWS)
    return page(
        request,
        "summary.html",
        job=job,
        unfinished=job.status in UNFINISHED,
        query=query,
        matched=found.matched,
        rows=[(index + 1, record, isinstance(record, Refusal)) for index, record in found.rows],
        first_row=(number - 1) * ROWS + 1,
        page=number,
        pages=pages,
        calls=repeat_calls(request, job.options),
    )
