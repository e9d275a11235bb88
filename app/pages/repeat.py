"""The calls that would repeat a job. No header enters them, so they are safe to paste."""

import json
import shlex
from urllib.parse import urlencode

from fastapi import Request

from app.pages.fields import typed_as
from app.pages.rendering import address
from dislocate.options import Options

FILE = "proteins.fasta"


def repeat_calls(request: Request, options: Options, sequence: str | None = None) -> dict[str, str]:
    """By language. Without a `sequence`, they read a file."""
    typed, defaults = typed_as(options), typed_as(Options())
    chosen = {name: value for name, value in typed.items() if value != defaults[name]}
    values = {
        name: value if isinstance(value, bool | int) else chosen[name]
        for name, value in options
        if name in chosen
    }
    jobs = f"{request.url.scheme}://{request.url.netloc}{address(request, '/api/v1/jobs')}"
    keywords = "".join(f"    {name}={value!r},\n" for name, value in values.items())
    flags = shlex.join(_flags(values))
    if sequence:
        body = shlex.quote(json.dumps(values | {"sequence": sequence}))
        post = f"{shlex.quote(jobs)} -H 'Content-Type: application/json' \\\n  -d {body}"
        python = f"import dislocate\n\nresult = dislocate.predict(\n    {sequence!r},\n{keywords})"
        command = f"dislocate predict - {flags} \\\n  <<< {sequence}"
    else:
        target = shlex.quote(f"{jobs}?{urlencode(chosen, doseq=True)}")
        post = f"{target} \\\n  -H 'Content-Type: application/octet-stream' --data-binary @{FILE}"
        python = (
            "from pathlib import Path\n\nimport dislocate\n\n"
            f"results = dislocate.predict_many(\n    Path({FILE!r}),\n{keywords})"
        )
        command = f"dislocate predict {FILE} {flags}"
    curl = (
        f"id=$(curl -s {post} | cut -d '\"' -f 4)\n"
        f'while curl -s {shlex.quote(jobs)}/"$id?wait=60" |\n'
        """  grep -qE '"status":"(queued|running)"'; do :; done\n"""
        f'curl -s {shlex.quote(jobs)}/"$id/result"'
    )
    return {"curl": curl, "Python": python, "Command line": command}


def _flags(values: dict[str, object]) -> list[str]:
    flags = []
    for name, value in values.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, list):
            flags += [f"--method={method}" for method in value]
        else:
            flags.append(flag if value is True else f"{flag}={value}")
    return flags
