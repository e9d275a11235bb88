"""PSI-BLAST profiles. The two names below load on first use, so `database` needs no numpy."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dislocate.profiles.profile import Profile
    from dislocate.profiles.search import profiles
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(name)
        return getattr(import_module("dislocate.profiles.search"), name)


__all__ = ["Profile", "profiles"]
