"""What an orchestrator and a monitor ask."""

from typing import Literal

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from pydantic import BaseModel

from app.dependencies import CurrentService
from app.errors import documented
from dislocate.methods import SERVER_METHODS
from worker.store.database import StoreError

router = APIRouter(tags=["operation"])


class Health(BaseModel):
    status: Literal["ok"]


class Readiness(BaseModel):
    ready: bool
    workers: int
    methods: list[str]
    """Those that a present worker can run."""
    problems: list[str]


@router.get("/healthz", responses=documented())
def health(service: CurrentService) -> Health:
    """200 when the store answers. Accepting a job needs neither the broker nor a worker."""
    service.store.roster.workers()
    return Health(status="ok")


@router.get("/readyz", responses={503: {"model": Readiness, "description": "Not ready."}})
def readiness(service: CurrentService, response: Response) -> Readiness:
    """200 when a job would also be run: there is room, and a worker with the models."""
    try:
        workers = [worker for worker in service.store.roster.workers() if worker.alive]
        causes = service.methods()
        service.store.database.check_space(0)
    except StoreError as error:
        response.status_code = 503
        return Readiness(ready=False, workers=0, methods=[], problems=[error.message])
    methods = [name for name in causes if any(name in worker.methods for worker in workers)]
    if not workers:
        problems = ["No worker is connected: start `dislocate worker`, and check Redis."]
    else:
        required = service.settings.required_methods or ([] if methods else SERVER_METHODS)
        problems = [
            f"Method {name} is unavailable. {causes[name] or 'No worker has it yet.'}"
            for name in required
            if name not in methods
        ]
    response.status_code = 503 if problems else 200
    return Readiness(ready=not problems, workers=len(workers), methods=methods, problems=problems)


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics(service: CurrentService) -> Response:
    """Counts and timings in Prometheus's text format."""
    return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
