"""Failures that are reported to the user as a message, never as a traceback."""


class DislocateError(Exception):
    """A failure with a stable `code` for programs and a `message` that names the cause."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class InputError(DislocateError, ValueError):
    """The sequence or the options cannot be used."""


class UnavailableError(DislocateError):
    """A program, database or model is not installed."""


class ToolError(DislocateError):
    """An external program failed or ran out of time."""


class Stopped(DislocateError):
    """The caller asked the run to stop."""

    def __init__(self, code: str = "stopped", message: str = "The run was stopped.") -> None:
        super().__init__(code, message)
