"""`dislocate doctor`."""

import platform
from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from dislocate import __version__
from dislocate.cli.failures import FAILED
from dislocate.errors import DislocateError

if TYPE_CHECKING:
    from dislocate.settings import Settings

_VERSION_ARGUMENTS = {"psiblast": "-version", "makeblastdb": "-version", "mmseqs": "version"}


def doctor() -> None:
    """Show what is installed, and how to enable what is not. Fails when no method can run."""
    from dislocate.encoder.catalogue import ENCODERS
    from dislocate.methods import METHODS
    from dislocate.profiles import database
    from dislocate.settings import Settings

    settings = Settings()
    print(f"dislocate {__version__} on Python {platform.python_version()}")
    _section("Folders", {"cache": str(settings.cache_dir), "models": str(settings.models_dir)})
    _section("Programs", dict(_programs()))
    _section("Database", {"profiles": database.missing(settings) or database.version(settings)})
    used = {name for method in METHODS.values() for name in method.encoders}
    _section(
        "Language models",
        {f"ESM-2 {name}": _encoder_state(name, settings) for name in ENCODERS if name in used},
    )
    causes = {name: method.missing(settings) for name, method in METHODS.items()}
    _section(
        "Methods",
        {
            name: f"unavailable. {cause}" if cause else f"available, model {digest}"
            for name, cause in causes.items()
            for digest in [METHODS[name].version(settings)]
        },
    )
    if all(causes.values()):
        raise typer.Exit(FAILED)


def _section(title: str, rows: dict[str, str]) -> None:
    print(f"\n{title}")
    for name, state in rows.items():
        print(f"  {name:<12} {state}")


def _programs() -> Iterator[tuple[str, str]]:
    from dislocate.programs import execute, find

    for name, argument in _VERSION_ARGUMENTS.items():
        try:
            version = execute([name, argument], timeout=60).strip().partition("\n")[0]
            yield name, f"{version.removeprefix(f'{name}: ')} ({find(name)})"
        except DislocateError as error:
            yield name, error.message


def _encoder_state(name: str, settings: "Settings") -> str:
    from dislocate.encoder.catalogue import ENCODERS

    encoder = ENCODERS[name]
    if encoder.path(settings).exists():
        return "prepared"
    return f"not prepared (a download of {encoder.download_mb:,} MB)"
