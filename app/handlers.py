"""Failures as responses: JSON for the API, a page for everything else."""

from collections.abc import Mapping
from http import HTTPMethod, HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from app import pages
from app.errors import headers_of, status_of
from app.middleware import SAFETY_HEADERS
from dislocate.errors import DislocateError
from worker.scratch import DISK_FULL

_JSON_PATHS = ("/api/", "/healthz", "/readyz", "/metrics")


def add_handlers(app: FastAPI) -> None:
    @app.exception_handler(DislocateError)
    def named(request: Request, error: DislocateError) -> Response:
        return _answer(request, status_of(error), error.code, error.message, headers_of(error))

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        name = fault["loc"][1] if len(fault["loc"]) > 1 else fault["loc"][0]
        cause = fault["msg"].removeprefix("Value error, ").removesuffix(".")
        return _answer(request, 422, "bad_option", f"Option {str(name)[:40]}: {cause}.")

    @app.exception_handler(HTTPException)
    def plain(request: Request, error: HTTPException) -> Response:
        code = HTTPStatus(error.status_code).name.lower()
        headers = {"Allow": _allowed(request)} if error.status_code == 405 else error.headers
        return _answer(request, error.status_code, code, error.detail, headers)

    @app.exception_handler(OSError)
    def unwritable(request: Request, error: OSError) -> Response:
        # A large multipart upload passes through a temporary file.
        if error.errno not in DISK_FULL:
            raise error
        return named(request, DislocateError("disk_full", "The server's disk is full."))

    @app.exception_handler(ClientDisconnect)
    def gone(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=400)

    @app.exception_handler(Exception)
    def unexpected(request: Request, error: Exception) -> Response:
        # This one runs outside the middleware, and the server logs the exception afterwards.
        cause = f"The server raised {type(error).__name__}; its log says where."
        return _answer(request, 500, "internal_error", cause, SAFETY_HEADERS)


def _allowed(request: Request) -> str:
    """The router names only the methods of the first route with the path."""
    methods = [
        method
        for method in HTTPMethod
        for route in request.app.routes
        if route.matches({**request.scope, "method": method})[0] == Match.FULL
    ]
    return ", ".join(methods or ["GET", "HEAD"])


def _answer(
    request: Request, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
) -> Response:
    response: Response
    if request.scope["path"].removeprefix(request.app.state.prefix).startswith(_JSON_PATHS):
        response = JSONResponse({"error": {"code": code, "message": message}}, status)
    else:
        response = pages.error_page(request, status, message)
    response.headers.update(headers or {})
    return response
