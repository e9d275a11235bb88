"""Templates to responses, and the addresses that pages link to."""

from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from app.errors import headers_of, status_of
from dislocate import __version__
from dislocate.errors import DislocateError
from dislocate.methods import METHODS
from dislocate.outputs import FORMATS, wording
from dislocate.outputs.diagram import sketch
from dislocate.resources import resource_folder

_templates = Environment(
    loader=FileSystemLoader(resource_folder("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(wording=wording, METHODS=METHODS, FORMATS=FORMATS, version=__version__)
_templates.filters.update(percent=wording.percent, counted=wording.counted, grouped="{:,}".format)
_templates.filters["sketch"] = lambda prediction: Markup(sketch(prediction))


def address(request: Request, path: str, **query: str | int | None) -> str:
    """A path under the server's prefix. Parameters that are empty, zero or false are left out."""
    given = {name: int(v) if v is True else v for name, v in query.items() if v}
    return f"{request.scope.get('root_path', '')}{path}" + (f"?{urlencode(given)}" if given else "")


def page(
    request: Request, template: str, error: DislocateError | None = None, **context: Any
) -> HTMLResponse:
    """With an `error`, the page shows it and is sent under its status."""
    text = _templates.get_template(template).render(
        url=lambda path, **query: address(request, path, **query), error=error, **context
    )
    if error:
        return HTMLResponse(text, status_of(error), headers_of(error))
    return HTMLResponse(text)


def error_page(request: Request, status: int, message: str) -> HTMLResponse:
    response = page(request, "error.html", status=HTTPStatus(status), message=message)
    response.status_code = status
    return response
