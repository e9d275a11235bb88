"""The surroundings of one run: settings, cache, progress and the request to stop."""

from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event
from typing import Protocol

from dislocate.errors import Stopped
from dislocate.settings import Settings


class Cache(Protocol):
    """Called from several threads. Keys are hexadecimal digests."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes) -> None: ...


class NoCache:
    def get(self, key: str) -> bytes | None:
        return None

    def put(self, key: str, value: bytes) -> None:
        pass


@dataclass(frozen=True)
class Run:
    settings: Settings = field(default_factory=Settings)
    cache: Cache = field(default_factory=NoCache)
    stop: Event = field(default_factory=Event)
    report: Callable[[str], None] = lambda stage: None
    """Told of each stage as it starts: `profile`, `localization` or a method's name."""

    @classmethod
    def local(cls, settings: Settings) -> "Run":
        """A run that caches in the user's cache folder, unless the settings say not to."""
        from dislocate.cache import DiskCache

        cache = DiskCache(settings.cache_dir / "profiles") if settings.reuse else NoCache()
        return cls(settings, cache)

    def check_stop(self) -> None:
        if self.stop.is_set():
            raise Stopped()
