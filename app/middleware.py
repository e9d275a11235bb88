"""What every request passes through: the path prefix, body limits, safety headers and the log."""

import asyncio
import logging
import time
from http import HTTPMethod

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.admission import SMALL_BODY_BYTES, uploads_busy
from app.settings import MB, ServerSettings
from dislocate.errors import InputError

log = logging.getLogger(__name__)

SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    # A job's address is the key to it.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_MAX_ESCAPES = 500_000
"""Of a URL-encoded form, whose decoding takes some 250 bytes of memory for each."""


class Envelope:
    """Sets the prefix on the way in; adds headers, logs and counts on the way out."""

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app = app
        self._prefix = settings.root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        if self._prefix:
            # Some proxies strip the prefix and some pass it on.
            scope["root_path"] = self._prefix
            if scope["path"] == self._prefix:
                scope["path"] += "/"
            elif not scope["path"].startswith(f"{self._prefix}/"):
                scope["path"] = self._prefix + scope["path"]
        started, status = time.monotonic(), 500

        async def send_safely(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, headers = message["status"], MutableHeaders(scope=message)
                if "etag" in headers:
                    headers.setdefault("Cache-Control", "no-cache")
                for name, value in SAFETY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self._app(scope, receive, send_safely)
        finally:
            _record(scope, status, time.monotonic() - started)
        return None


def _record(scope: Scope, status: int, seconds: float) -> None:
    """Names the route's pattern: the path holds a job's id, and the query may hold anything."""
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    metrics = scope["app"].state.service.metrics
    metrics.requests.labels(method, route, status).inc()
    metrics.request_seconds.labels(method, route).observe(seconds)
    routine = status < 400 and method == "GET"
    fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 3)}
    log.log(logging.DEBUG if routine else logging.INFO, "request", extra=fields)


class BodyLimits:
    """Bounds each body, and all that are being received or parsed together.

    A refusal is raised where the route reads the body, so the route decides how to show it.
    """

    def __init__(self, app: ASGIApp, settings: ServerSettings) -> None:
        self._app = app
        self._settings = settings
        self._held = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            return await self._app(scope, receive, send)
        limit = self._settings.max_body_bytes
        headers = Headers(scope=scope)
        declared = int(headers.get("content-length", 0))
        encoded = "urlencoded" in headers.get("content-type", "").lower()
        received = held = escapes = 0

        async def receive_within_limits() -> Message:
            nonlocal received, held, escapes
            if declared > limit:
                raise self._too_large()
            try:
                async with asyncio.timeout(self._settings.upload_timeout):
                    message = await receive()
            except TimeoutError:
                raise InputError("upload_timeout", "The upload stopped before its end.") from None
            body = message.get("body", b"")
            size = len(body)
            if (
                encoded
                and (escapes := escapes + body.count(b"%") + body.count(b"&")) > _MAX_ESCAPES
            ):
                raise InputError(
                    "too_large", "This is too much for a URL-encoded form: send a file."
                )
            received += size
            if received > limit:
                raise self._too_large()
            if received > SMALL_BODY_BYTES:
                if self._held + size > 2 * limit:
                    # At once, so that the other uploads are not refused along with this one.
                    self._held, held = self._held - held, 0
                    raise uploads_busy()
                self._held, held = self._held + size, held + size
            return message

        try:
            await self._app(scope, receive_within_limits, send)
        finally:
            self._held -= held
        return None

    def _too_large(self) -> InputError:
        return InputError(
            "too_large",
            f"The upload is larger than the limit of {self._settings.max_upload_bytes / MB:g} MB. "
            "Split it into several jobs, or use `dislocate predict`, which has no such limit.",
        )
