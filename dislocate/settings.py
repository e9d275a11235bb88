"""Settings of the library, each also read from a `DISLOCATE_*` environment variable."""

import os
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict

from dislocate.resources import resource_folder


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="DISLOCATE_", env_ignore_empty=True, use_attribute_docstrings=True
    )

    cache_dir: Path = Field(default_factory=lambda: user_cache_path("dislocate"))
    """What `dislocate setup` prepares, and cached profiles."""
    models_dir: Path = Field(default_factory=lambda: resource_folder("models"))
    """The trained models, a folder for each method."""
    database: Path | None = None
    """A BLAST database to search instead of the one that `dislocate setup` builds."""
    prefilter: bool = True
    """Narrow PSI-BLAST's search with MMseqs2."""
    first_look: bool = True
    """Let a small encoder spare clearly bond-free proteins the large one."""
    reuse: bool = True
    """Reuse cached profiles and results."""
    threads: PositiveInt = Field(default_factory=_usable_cores)
    """Processor cores to use."""
    max_residues: PositiveInt = 50_000
    """The longest sequence that is accepted."""
    program_timeout: PositiveFloat = 1800
    """Seconds after which an external program is killed."""
