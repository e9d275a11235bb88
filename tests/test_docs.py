"""The manual's Python and console examples run as they are written.

Console blocks that need a server, a download or a data folder are left out.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
NEEDS_MORE = re.compile(r"\b(make|docker|curl|git|pip|training|dislocate (serve|worker|setup))\b")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    """The lines after a prompt, with their continuations; the rest is output."""
    found = (re.findall(r"^\$ ((?:.*\\\n)*.*)", block, re.M) for block in blocks(page, "console"))
    return [line for lines in found if not NEEDS_MORE.search("\n".join(lines)) for line in lines]


def pages_with(examples):
    pages = [page for page in PAGES if examples(page)]
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def run(tmp_path, language_models):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    environment = os.environ | {
        "DISLOCATE_CACHE_DIR": str(language_models),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stderr

    return run


@pages_with(commands)
def test_console_examples(page, run):
    run("bash", "-e", "-o", "pipefail", "-c", "\n".join(commands(page)))


@pages_with(lambda page: blocks(page, "python"))
def test_python_examples(page, run):
    run(sys.executable, "-c", "\n".join(blocks(page, "python")))
