"""Settings of the store and the workers, each also read from a `DISLOCATE_*` variable."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr

from dislocate.settings import Settings


class WorkerSettings(Settings):
    data_dir: Path = Field(default_factory=lambda: user_data_path("dislocate"))
    """The SQLite store, and the files of running programs."""
    database_url: SecretStr | None = None
    """A PostgreSQL database to keep jobs in, instead of SQLite."""
    broker_url: SecretStr | None = None
    """Redis. Without it the server runs its own worker."""
    keep_days: float = Field(7, gt=0, le=36_500)
    """How long a job is kept after it ends."""
    lease_seconds: PositiveFloat = 60
    """How long a worker may be silent before its work goes to another."""
    max_attempts: PositiveInt = 3
    """How often a chunk is tried before its job fails."""
    chunk_timeout: PositiveFloat = 3600
    """Seconds that one chunk may take."""
    stall_timeout: PositiveFloat = 86_400
    """Seconds after which a job that no worker is able to take fails."""
    warm_up: bool = True
    """Load the default models at start, instead of in the first job."""
    heartbeat_file: Path | None = None
    """Touched every few seconds while the worker is connected, for a container's health check."""
    log_format: Literal["json", "text"] | None = None
    """By default, text on a terminal and JSON lines elsewhere."""
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @property
    def keep_seconds(self) -> float:
        return self.keep_days * 86_400

    @property
    def beat_seconds(self) -> float:
        """The interval at which leases and a worker's presence are renewed."""
        return min(self.lease_seconds / 4, 5)
