"""The API's own page: Swagger UI from a Python package, with no inline script and no CDN."""

from importlib.resources import files
from typing import Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse, Response

router = APIRouter(prefix="/docs", include_in_schema=False)

# Relative addresses, so that they hold under any path prefix.
_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dislocate: REST API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="docs/swagger-ui.css">
</head>
<body>
<main id="api"><noscript>See <a href="openapi.json">openapi.json</a>.</noscript></main>
<script src="docs/swagger-ui-bundle.js"></script>
<script src="docs/start.js"></script>
</body>
</html>
"""
_START = 'SwaggerUIBundle({url: "openapi.json", dom_id: "#api", validatorUrl: null});\n'


@router.get("")
async def api_page() -> HTMLResponse:
    return HTMLResponse(_PAGE)


@router.get("/start.js")
async def api_page_script() -> Response:
    return Response(_START, media_type="text/javascript")


@router.get("/{name}")
async def api_page_asset(name: Literal["swagger-ui.css", "swagger-ui-bundle.js"]) -> FileResponse:
    return FileResponse(str(files("fastapi_swagger.resources") / name))
