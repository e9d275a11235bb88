"""Submitting a job, following it and deleting it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from app.api.bodies import documentation, read_submission
from app.dependencies import Client, CurrentService
from app.errors import documented
from app.submission import submit
from dislocate.methods import METHODS
from worker.store.jobs import JobStatus

router = APIRouter(prefix="/api/v1", tags=["jobs"])

MAX_WAIT_SECONDS = 600


class Accepted(BaseModel):
    id: str
    status: Literal["queued"]


class Cancelled(BaseModel):
    id: str
    status: Literal["cancelled"]


class MethodState(BaseModel):
    name: str
    summary: str
    available: bool
    default: bool
    cause: str | None


@router.post(
    "/jobs",
    status_code=202,
    responses=documented(408, 413, 422, 429),
    openapi_extra=documentation(),
)
async def submit_job(
    request: Request, response: Response, service: CurrentService, client: Client
) -> Accepted:
    """Start a prediction. With a bare file as the body, give the options in the query.

    The id is the only key to the job: whoever has it can read the job and delete it.
    """
    source, options = await read_submission(request, service.settings.max_body_bytes)
    job_id = await run_in_threadpool(submit, service, source, options, client)
    response.headers["Location"] = f"{service.settings.root_path}/api/v1/jobs/{job_id}"
    return Accepted(id=job_id, status="queued")


@router.get("/jobs/{id}", responses=documented(404, 422))
async def get_job(
    id: str,
    service: CurrentService,
    wait: Annotated[
        float,
        Query(
            ge=0,
            allow_inf_nan=False,
            description=f"Seconds to wait for the job to end; at most {MAX_WAIT_SECONDS} are used.",
        ),
    ] = 0,
) -> JobStatus:
    """Where a job stands."""
    return await service.wait(id, min(wait, MAX_WAIT_SECONDS))


@router.delete("/jobs/{id}", responses=documented(404, 422))
def delete_job(id: str, service: CurrentService) -> Cancelled:
    """Stop a job and erase it, with all that was computed from it. Its id is then unknown."""
    service.delete(id)
    return Cancelled(id=id, status="cancelled")


@router.get("/methods", responses=documented())
def list_methods(service: CurrentService) -> list[MethodState]:
    """The methods, from the most accurate to the least, and what any that is unavailable lacks."""
    defaults = service.default_methods()
    return [
        MethodState(
            name=name,
            summary=METHODS[name].summary,
            available=cause is None,
            default=name in defaults,
            cause=cause,
        )
        for name, cause in service.methods().items()
    ]
