"""The options as a form holds them: text, which an error must give back as it was typed."""

from typing import Any

from starlette.datastructures import FormData

from dislocate.errors import InputError
from dislocate.options import Options

Typed = dict[str, Any]
"""A string for each field of `Options`, except for `methods`, which has a list."""


class FieldError(InputError):
    """A fault that lies in one field."""

    def __init__(self, field: str, error: InputError) -> None:
        super().__init__(error.code, error.message)
        self.field = field


def typed_in(form: FormData) -> Typed:
    typed: Typed = {name: text_in(form, name).strip() for name in Options.model_fields}
    typed["methods"] = [name for name in form.getlist("methods") if isinstance(name, str)]
    return typed


def text_in(form: FormData, name: str) -> str:
    value = form.get(name)
    return value if isinstance(value, str) else ""


def typed_as(options: Options) -> Typed:
    """What a user would type to get these options."""
    typed: Typed = {name: _written(value) for name, value in options}
    return typed | {"methods": list(options.methods)}


def options_of(typed: Typed) -> Options:
    """An empty field has its default."""
    given = {name: value for name, value in typed.items() if value}
    for name, value in given.items():
        try:
            Options.parse(**{name: value})
        except InputError as error:
            raise FieldError(name, error) from None
    return Options.parse(**given)


def _written(value: object) -> str:
    match value:
        case None | False:
            return ""
        case True:
            return "true"
        case tuple((first, last)):
            return f"{first}-{last}"
        case list():
            return ", ".join(map(_written, value))
    return str(value)
