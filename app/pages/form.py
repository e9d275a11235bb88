"""The form: showing it, checking it as it is filled in, and starting its job."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData, UploadFile

from app.dependencies import Client, CurrentService
from app.pages.examples import EXAMPLES
from app.pages.fields import FieldError, Typed, options_of, text_in, typed_as, typed_in
from app.pages.findings import (
    CHECKED_BYTES,
    CHECKED_OPTION_CHARACTERS,
    Findings,
    field_at_fault,
    inspect,
)
from app.pages.rendering import address, page
from app.service import Service
from app.settings import MB
from app.submission import submit
from dislocate.errors import DislocateError, InputError
from dislocate.options import Options

router = APIRouter()

ECHOED_CHARACTERS = 4_000_000
"""Longer text is not sent back with an error: the page would stall the browser."""
QUICK_JOB_SECONDS = 0.7
"""A job that ends this soon goes straight to its result, without a flash of the progress page."""


@router.get("/")
def show_form(request: Request, service: CurrentService, example: str = "") -> Response:
    typed = _defaults(service) | (EXAMPLES[example].fields if example in EXAMPLES else {})
    return _form_page(request, service, typed)


@router.post("/jobs")
async def submit_form(request: Request, service: CurrentService, client: Client) -> Response:
    typed: Typed = {}
    upload = None
    try:
        async with request.form(max_part_size=service.settings.max_body_bytes) as form:
            options, upload = typed_in(form), _upload(form)
            typed = options | {"sequence": text_in(form, "sequence")}
            if not (source := await _source(form)):
                cause = InputError("no_sequence", "Paste a sequence or choose a file.")
                raise FieldError("sequence", cause)
        job_id = await run_in_threadpool(submit, service, source, options_of(options), client)
    except DislocateError as error:
        typed = typed or await run_in_threadpool(_defaults, service)
        file_name = upload.filename if upload else None
        return await run_in_threadpool(_form_page, request, service, typed, error, file_name)
    return await go_to_job(request, service, job_id)


@router.post("/check")
async def check_form(request: Request, service: CurrentService) -> Findings:
    """Stores nothing and starts nothing."""
    try:
        async with request.form(max_part_size=4 * CHECKED_BYTES) as form:
            typed, source = typed_in(form), await _source(form)
        if len(source) > CHECKED_BYTES or len(str(typed)) > CHECKED_OPTION_CHARACTERS:
            return Findings()
        options = options_of(typed)
    except FieldError as error:
        return Findings.of_fault(error.message, error.field)
    if not source:
        return Findings()
    return await run_in_threadpool(inspect, source, options, service.settings)


async def go_to_job(request: Request, service: Service, job_id: str) -> Response:
    await service.wait(job_id, QUICK_JOB_SECONDS)
    return RedirectResponse(address(request, f"/jobs/{job_id}"), 303)


def _upload(form: FormData) -> UploadFile | None:
    """A browser sends a nameless file when none was chosen."""
    file = form.get("file")
    return file if isinstance(file, UploadFile) and file.filename else None


async def _source(form: FormData) -> str | bytes:
    text, file = text_in(form, "sequence"), _upload(form)
    if not file:
        return text if text.strip() else ""
    if text.strip():
        cause = "There is both pasted text and a file. Clear the box, or remove the file."
        raise FieldError("sequence", InputError("two_sources", cause))
    if not (content := await file.read()):
        raise FieldError("file", InputError("no_sequence", "The file is empty."))
    return content


def _defaults(service: Service) -> Typed:
    return typed_as(Options()) | {"methods": service.default_methods(), "sequence": ""}


def _form_page(
    request: Request,
    service: Service,
    typed: Typed,
    error: DislocateError | None = None,
    lost_file: str | None = None,
) -> Response:
    defaults = _defaults(service)
    folded = set(Options.model_fields) - {"kingdom"}
    lost_text = len(typed["sequence"]) > ECHOED_CHARACTERS
    return page(
        request,
        "form.html",
        error,
        typed=typed | {"sequence": ""} if lost_text else typed,
        lost_text=lost_text,
        faulty=error and field_at_fault(error),
        lost_file=lost_file,
        unfolded=any(typed[name] and typed[name] != defaults[name] for name in folded),
        causes=service.methods(),
        examples=EXAMPLES.values(),
        settings=service.settings,
        upload_limit=f"{service.settings.max_upload_bytes / MB:g} MB",
        checked_bytes=CHECKED_BYTES,
    )
