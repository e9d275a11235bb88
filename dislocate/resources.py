"""Where the shipped models, templates and static files are."""

from pathlib import Path
from typing import Literal


def resource_folder(name: Literal["models", "templates", "static"]) -> Path:
    """The wheel carries these inside the package; a checkout has them beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
