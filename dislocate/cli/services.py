"""`dislocate serve` and `dislocate worker`."""

from typing import Annotated

from typer import Option


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port to listen on.")] = 8000,
) -> None:
    """Run the web application and the REST API."""
    from app.server import serve

    serve(host, port)


def worker(
    concurrency: Annotated[
        int | None, Option(min=1, help="Chunks of large jobs to work on at once. Default: 1.")
    ] = None,
) -> None:
    """Work on the jobs in the Redis queue that DISLOCATE_BROKER_URL names."""
    from worker.main import run_worker

    run_worker(concurrency)
