"""The one-click changes of a result page, each sent as a verb and its arguments."""

import re

from dislocate.errors import InputError
from dislocate.options import Options

_PAIR = re.compile(r"(require|forbid|release|region) (-?[0-9]{1,9}) (-?[0-9]{1,9})")


def changed(options: Options, change: str) -> Options:
    """`require 6 127`, `forbid 6 127`, `release 6 127`, `region 19 147`, `whole`, `add METHOD`."""
    fields = dict(options)
    if change == "whole":
        fields["region"] = None
    elif change.startswith("add "):
        fields["methods"] = [*options.methods, change.removeprefix("add ")]
    elif match := _PAIR.fullmatch(change):
        verb, pair = match[1], (int(match[2]), int(match[3]))
        if verb == "region":
            fields |= _within(options, *pair) | {"region": pair}
        else:
            for name in ("require", "forbid"):
                others = [known for known in fields[name] if sorted(known) != sorted(pair)]
                fields[name] = [*others, pair] if name == verb else others
    else:
        raise InputError("bad_option", f"There is no change {change[:40]!r}.")
    return Options.parse(**fields)


def _within(options: Options, first: int, last: int) -> dict[str, object]:
    """What is known of a region. A required bond that crosses its end stays, to be refused."""
    region = range(first, last + 1)
    return {
        "require": [(a, b) for a, b in options.require if a in region or b in region],
        "forbid": [(a, b) for a, b in options.forbid if a in region and b in region],
    } | {
        name: [number for number in getattr(options, name) if number in region]
        for name in ("bonded", "unbonded", "interchain")
    }
