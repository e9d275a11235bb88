"""How each failure is answered over HTTP."""

import math
from typing import Any

from pydantic import BaseModel

from dislocate.errors import DislocateError
from dislocate.result import Fault


class ErrorBody(BaseModel):
    error: Fault


class Busy(DislocateError):
    """The request is sound, and may be repeated after `seconds`."""

    def __init__(self, code: str, message: str, seconds: float) -> None:
        self.seconds = max(1, math.ceil(seconds))
        super().__init__(code, f"{message} Try again in {self.seconds} s.")


_STATUSES = {
    "unknown_job": 404,
    "unknown_record": 404,
    "upload_timeout": 408,
    "not_finished": 409,
    "job_failed": 409,
    "too_large": 413,
    "too_many": 413,
    "disk_full": 503,
    "no_method": 503,
    "store_unavailable": 503,
}
_MEANINGS = {
    404: "Unknown, deleted or expired.",
    408: "The upload stopped before its end.",
    409: "The job has not finished, or has failed.",
    413: "Too many bytes or too many sequences.",
    422: "The sequence or an option cannot be used.",
    429: "Too many jobs; repeat the request after `Retry-After` seconds.",
    503: "The store is away or full, or no method is installed.",
}


def status_of(error: DislocateError) -> int:
    return 429 if isinstance(error, Busy) else _STATUSES.get(error.code, 422)


def headers_of(error: DislocateError) -> dict[str, str]:
    if isinstance(error, Busy):
        return {"Retry-After": str(error.seconds)}
    return {"Retry-After": "30"} if status_of(error) == 503 else {}


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """A route's failures, for OpenAPI. Any route may find the store away."""
    return {code: {"model": ErrorBody, "description": _MEANINGS[code]} for code in (*statuses, 503)}
