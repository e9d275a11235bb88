"""A job's results: whole in any format, or a page at a time."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from app.dependencies import CurrentService
from app.errors import documented
from dislocate.errors import DislocateError
from dislocate.outputs import FORMATS, ExportOptions, download
from dislocate.result import Refusal, Result
from worker.store.jobs import JobStatus
from worker.store.results import SummarySort

router = APIRouter(prefix="/api/v1/jobs", tags=["results"])

_OTHER_TYPES = {each.media_type.partition(";")[0] for each in FORMATS.values()} - {
    "application/json"
}


class Results(BaseModel):
    results: list[Result | Refusal]


class ResultQuery(ExportOptions):
    format: str = Field("json", json_schema_extra={"enum": list(FORMATS)})
    """A format that holds one protein gives a zip archive for several."""
    index: int | None = Field(None, ge=0)
    """Only this record, counting from 0."""
    partial: bool = False
    """Give what is finished of a job that is running or has failed."""
    download: bool = False
    """Have a browser save the file instead of showing it."""


class PageQuery(BaseModel, extra="forbid", use_attribute_docstrings=True):
    search: str = Field("", max_length=200)
    """Words to find in the id, description, framework, connectivity or compartment."""
    sort: SummarySort = "index"
    descending: bool = False
    offset: int = Field(0, ge=0)
    limit: int = Field(50, ge=1, le=200)


class Row(BaseModel):
    index: int
    result: Result | Refusal


class Page(BaseModel):
    matched: int
    records: list[Row]


@router.get(
    "/{id}/result",
    responses=documented(404, 409, 422)
    | {
        200: {
            "model": Results,
            "content": {kind: {} for kind in sorted({*_OTHER_TYPES, "application/zip"})},
        }
    },
)
def get_result(
    id: str, query: Annotated[ResultQuery, Query()], service: CurrentService
) -> StreamingResponse:
    """One result or refusal for each record, in input order."""
    job = service.store.jobs.status(id)
    records: Iterable[Result | Refusal]
    if query.index is None:
        if job.status != "done" and not query.partial:
            raise _not_done(job)
        records = service.store.results.stream(id)
    elif query.index >= job.total:
        cause = f"The job's records run from index 0 to {job.total - 1}."
        raise DislocateError("unknown_record", cause)
    elif record := service.store.results.one(id, query.index):
        records = [record]
    else:
        raise _not_done(job)
    file = download(records, query.format, query)
    disposition = "attachment" if query.download else "inline"
    headers = {"Content-Disposition": f'{disposition}; filename="{file.file_name}"'}
    return StreamingResponse(file.content, media_type=file.media_type, headers=headers)


@router.get("/{id}/records", responses=documented(404, 422))
def list_records(id: str, query: Annotated[PageQuery, Query()], service: CurrentService) -> Page:
    """A sorted, searched page of the records that are finished."""
    page = service.store.results.summary(id, **dict(query))
    records = [Row(index=index, result=result) for index, result in page.rows]
    return Page(matched=page.matched, records=records)


def _not_done(job: JobStatus) -> DislocateError:
    if job.error:
        return DislocateError("job_failed", f"The job failed. {job.error.message}")
    return DislocateError(
        "not_finished",
        f"The job is {job.status}, with {job.finished:,} of {job.total:,} records finished. "
        "Wait for it with ?wait=SECONDS on its status, or add partial=true.",
    )
