"""Options on their way to the engine, and replies on their way back."""

import json
import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from ._errors import BadInput
from ._values import expression

_WORDS = ("value", "mover", "method")
# The largest value of each option that is a whole number.
_LARGEST = {"digits": 2**32 - 1, "memory": 2**64 - 1}


def options(given: Mapping[str, object], bindings: Sequence[object] = ()) -> str:
    """The options that the engine shares among all questions, as JSON."""
    checked: dict[str, object] = {"bindings": bindings}
    for name, value in given.items():
        if value is None:
            continue
        if name in _WORDS and not isinstance(value, str):
            raise BadInput(f"the option `{name}` takes a word, not {value!r}")
        if name in _LARGEST and not (type(value) is int and 0 <= value <= _LARGEST[name]):
            raise BadInput(f"the option `{name}` takes a whole number from 0, not {value!r}")
        if name == "time" and not (isinstance(value, int | float) and 0 < value < math.inf):
            raise BadInput(f"the option `time` takes a number of seconds above 0, not {value!r}")
        if name == "mod":
            checked["modulus"] = expression(name, value)
        else:
            checked[name] = bool(value) if name == "conjecture" else value
    return json.dumps(checked)


def call(command: str, **arguments: object) -> str:
    return json.dumps({"command": command, **arguments})


def optional(name: str, given: int | str | None) -> str | None:
    return None if given is None else expression(name, given)


def reply(text: str, depth: int) -> dict[str, Any]:
    """Gives any warnings in the name of the user's line, which is `depth` calls above this one."""
    parsed: dict[str, Any] = json.loads(text)
    for warning in parsed["warnings"]:
        warnings.warn(warning, stacklevel=depth + 1)
    return parsed
