"""Settings of the server, each also read from a `DISLOCATE_*` environment variable."""

from typing import Annotated, Any

from pydantic import Field, PositiveFloat, PositiveInt, field_validator
from pydantic_settings import NoDecode

from dislocate.methods import METHODS
from worker.settings import WorkerSettings

MB = 1024 * 1024


class ServerSettings(WorkerSettings):
    max_upload_bytes: PositiveInt = 64 * MB
    """The text of one job, after decompression."""
    max_records: PositiveInt = 100_000
    """The sequences of one job."""
    max_queued_jobs: PositiveInt = 1000
    """Unfinished jobs, counted apart for small jobs and for batches."""
    max_client_jobs: PositiveInt = 200
    """The same, of one client."""
    max_queued_residues: PositiveInt = 200_000_000
    """No batch is accepted while this many residues are waiting."""
    submissions_per_minute: PositiveInt = 600
    """Of one client."""
    small_job_residues: PositiveInt = 3000
    """A job of up to this many residues goes ahead of batches. Also the smallest chunk."""
    chunk_residues: PositiveInt = 20_000
    """The largest chunk, unless one sequence is longer."""
    upload_timeout: PositiveFloat = 60
    """Seconds for which an upload may stand still."""
    required_methods: Annotated[list[str], NoDecode] = Field(default_factory=list)
    """The methods without which /readyz fails. If none is named, any one is enough."""
    root_path: str = ""
    """The path prefix behind a reverse proxy, such as /dislocate."""
    trusted_proxies: str = "127.0.0.1,::1"
    """Addresses and networks whose X-Forwarded-For is believed."""

    @field_validator("required_methods", mode="before")
    @classmethod
    def _known_methods(cls, value: Any) -> Any:
        names = value.replace(",", " ").split() if isinstance(value, str) else value
        if unknown := set(names) - set(METHODS):
            raise ValueError(f"{unknown.pop()} is not one of {', '.join(METHODS)}")
        return names

    @field_validator("root_path")
    @classmethod
    def _one_leading_slash(cls, path: str) -> str:
        return f"/{path.strip('/')}".rstrip("/")

    @property
    def max_body_bytes(self) -> int:
        """A request's body, which also holds the options and the escapes of JSON or a form."""
        return self.max_upload_bytes + self.max_upload_bytes // 10 + 64 * 1024
