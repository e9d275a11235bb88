"""Predicts a protein's disulfide bonds from its sequence."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dislocate.api import predict, predict_many
    from dislocate.errors import DislocateError
    from dislocate.outputs import export
    from dislocate.result import Refusal, Result
    from dislocate.settings import Settings

__version__ = "0.1.0"
__all__ = ["DislocateError", "Refusal", "Result", "Settings", "export", "predict", "predict_many"]

# Imported on first use, so that `dislocate --help` stays quick.
_MODULES = {
    "DislocateError": "errors",
    "Refusal": "result",
    "Result": "result",
    "Settings": "settings",
    "export": "outputs",
    "predict": "api",
    "predict_many": "api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'dislocate' has no attribute {name!r}")
    return getattr(import_module(f"dislocate.{_MODULES[name]}"), name)
