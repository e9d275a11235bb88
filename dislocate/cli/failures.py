"""Turns every expected failure into a message and an exit status."""

import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec

import typer

from dislocate.errors import DislocateError

SOME_REFUSED = 1
FAILED = 2
INTERRUPTED = 130
PIPE_CLOSED = 141
"""As a shell reports the signals SIGINT and SIGPIPE."""

_Arguments = ParamSpec("_Arguments")


def say(message: str) -> None:
    """Write a line to standard error, without characters that a terminal would act on."""
    from dislocate.outputs.names import printable

    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr)


def reported(command: Callable[_Arguments, None]) -> Callable[_Arguments, None]:
    @wraps(command)
    def run(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> None:
        from pydantic import ValidationError
        from pydantic_settings import SettingsError

        try:
            command(*args, **kwargs)
            sys.stdout.flush()
            return
        except BrokenPipeError:
            _discard_output()
            raise typer.Exit(PIPE_CLOSED) from None
        except KeyboardInterrupt:
            say("Interrupted.")
            raise typer.Exit(INTERRUPTED) from None
        except (DislocateError, SettingsError) as error:
            say(f"Error: {error}")
        except ValidationError as error:
            if "Settings" not in error.title:
                raise
            for fault in error.errors():
                name = "_".join(["DISLOCATE", *map(str, fault["loc"][:1])]).upper()
                say(f"Error: the setting {name} cannot be used: {fault['msg']}.")
        except OSError as error:
            say(
                f"Error: {error.filename}: {error.strerror}."
                if error.filename
                else f"Error: {error}"
            )
            try:
                sys.stdout.flush()
            except OSError:
                _discard_output()
        raise typer.Exit(FAILED)

    return run


def _discard_output() -> None:
    """Keep Python from failing again when it flushes standard output at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
