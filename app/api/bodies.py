"""The three forms of a submission: JSON, a form, and a bare file."""

import re
from collections.abc import Iterable
from typing import Any

from fastapi import Request
from pydantic import Field
from pydantic_core import from_json
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from dislocate.errors import InputError
from dislocate.options import Options

_LISTS = {name for name, field in Options.model_fields.items() if field.default == []}
_JSON_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_MAX_STRUCTURE_BYTES = 2_000_000
"""Brackets and numbers take some 30 times their size once parsed."""


class JobRequest(Options):
    """Residue numbers count from `first_residue`."""

    sequence: str = Field(examples=[">crambin\nTTCCPSIVARSNFNVCRLPGTPEAICATYTGCIIIPGATCPGDYAN"])
    """FASTA, a bare sequence, or a UniProt or GenBank record."""


async def read_submission(request: Request, max_bytes: int) -> tuple[str | bytes, Options]:
    """The text or file, and the options. Those in the body override those in the query."""
    fields = _fields(request.query_params.multi_items())
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if kind == "multipart/form-data":
        fields |= await _form(request, max_bytes)
    else:
        body = await request.body()
        # curl calls every body a form, unless it is told otherwise.
        if kind == "application/json" or re.match(rb"\s*\{\s*\"", body):
            fields |= await run_in_threadpool(_json, body)
        elif kind.endswith("urlencoded") and re.match(rb"(\w+=[^&\s]*+&){0,99}sequence=", body):
            fields |= await _form(request, max_bytes)
        else:
            fields["sequence"] = body
    source = fields.pop("sequence", None)
    if not isinstance(source, str | bytes):
        raise InputError("no_sequence", "Give `sequence`, as text: FASTA or a bare sequence.")
    return source, await run_in_threadpool(_options, fields)


def _options(fields: dict[str, Any]) -> Options:
    for name in fields:
        if name not in Options.model_fields:
            known = ", ".join(Options.model_fields)
            raise InputError("bad_option", f"There is no option {name[:40]!r}. There are: {known}.")
    return Options.parse(**{name: value for name, value in fields.items() if value is not None})


def _json(body: bytes) -> dict[str, Any]:
    structure = end = 0
    for string in _JSON_STRING.finditer(body):
        structure, end = structure + string.start() - end + 2, string.end()
        if structure > _MAX_STRUCTURE_BYTES:
            break
    if structure + len(body) - end > _MAX_STRUCTURE_BYTES:
        raise InputError("too_large", "The options are too large: give the sequences as one text.")
    try:
        fields = from_json(body.removeprefix(b"\xef\xbb\xbf"))
    except ValueError as error:
        raise InputError("bad_json", f"The body is not valid JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise InputError("bad_json", 'The body must be a JSON object, such as {"sequence": "..."}.')
    return fields


async def _form(request: Request, max_bytes: int) -> dict[str, Any]:
    items: list[tuple[str, Any]] = []
    try:
        async with request.form(max_files=1, max_fields=100, max_part_size=max_bytes) as form:
            for name, value in form.multi_items():
                content = await value.read() if isinstance(value, UploadFile) else value
                items.append(("sequence" if name == "file" else name, content))
    except HTTPException as error:
        raise InputError("bad_form", f"The form cannot be read: {error.detail}") from None
    return _fields(items)


def _fields(items: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Named values, in which an empty one is not given and only a list's may be repeated."""
    fields: dict[str, Any] = {}
    for name, value in items:
        if not value:
            continue
        if name in _LISTS:
            fields.setdefault(name, []).append(value)
        elif name in fields:
            raise InputError("bad_option", f"`{name[:40]}` is given more than once.")
        else:
            fields[name] = value
    return fields


def documentation() -> dict[str, Any]:
    """The OpenAPI description of what `read_submission` takes."""
    typed = {
        name: {"type": "string", "description": field.description}
        for name, field in Options.model_fields.items()
    }
    file = {"type": "string", "format": "binary", "description": "A sequence file; may be gzip."}
    form = {"type": "object", "properties": {"file": file} | typed, "required": ["file"]}
    return {
        "requestBody": {
            "required": True,
            "content": {
                "application/json": {
                    "schema": JobRequest.model_json_schema(),
                    "example": {
                        "sequence": (JobRequest.model_fields["sequence"].examples or [""])[0],
                        "kingdom": "plant",
                    },
                },
                "multipart/form-data": {"schema": form},
                "application/octet-stream": {"schema": file},
            },
        }
    }
