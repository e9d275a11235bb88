"""The FastAPI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from starlette.concurrency import run_in_threadpool

from app import pages
from app.api import docs, health, jobs, results
from app.handlers import add_handlers
from app.middleware import BodyLimits, Envelope
from app.service import Service
from app.settings import ServerSettings
from dislocate import __version__
from dislocate.resources import resource_folder


def create_app(settings: ServerSettings | None = None) -> FastAPI:
    """Opens the store at once; the workers' side starts and stops with the lifespan."""
    settings = settings or ServerSettings()
    service = Service(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        await run_in_threadpool(service.start)
        try:
            yield
        finally:
            await run_in_threadpool(service.stop)

    app = FastAPI(
        title="dislocate",
        summary="Predicts a protein's disulfide bonds from its sequence.",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        separate_input_output_schemas=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    app.state.prefix = settings.root_path
    app.add_middleware(BodyLimits, settings=settings)
    app.add_middleware(Envelope, settings=settings)
    add_handlers(app)
    for router in jobs.router, results.router, health.router, docs.router:
        app.include_router(router)
    app.include_router(pages.router, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=resource_folder("static")), name="static")
    return app
