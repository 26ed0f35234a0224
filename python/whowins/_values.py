"""Python's values as the engine's text, and back. No number is rounded on the way."""

import ast
import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import Any

from ._errors import BadInput

# Python refuses to convert an integer of many decimal digits, though never one of 640 or fewer.
_SAFE_DIGITS = 600

_INTEGER = re.compile(r"-?\d+")
_FRACTION = re.compile(r"(-?\d+)/(\d+)")
_DECIMAL = re.compile(r"-?\d+\.\d+")
_TOKEN = re.compile(r"""-?\d+|true|false|[\[\]()]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")


def integer(digits: str) -> int:
    if len(digits) <= _SAFE_DIGITS:
        return int(digits)
    if digits.startswith("-"):
        return -integer(digits[1:])
    low = len(digits) // 2
    scale: int = 10**low
    return integer(digits[:-low]) * scale + integer(digits[-low:])


def decimal_digits(number: int) -> str:
    if number.bit_length() <= 3 * _SAFE_DIGITS:
        return str(number)
    if number < 0:
        return "-" + decimal_digits(-number)
    low = number.bit_length() // 7
    high, rest = divmod(number, 10**low)
    return decimal_digits(high) + decimal_digits(rest).zfill(low)


def value(text: str) -> Any:
    """A game's value: a number if it is one, a pair for two scores, and else its word."""
    if _INTEGER.fullmatch(text):
        return integer(text)
    if match := _FRACTION.fullmatch(text):
        return Fraction(integer(match[1]), integer(match[2]))
    if _DECIMAL.fullmatch(text):
        return Decimal(text)
    if len(pair := text.split(" ")) == 2:
        numbers = tuple(map(value, pair))
        if not any(isinstance(each, str) for each in numbers):
            return numbers
    return text


def nested(table: Mapping[str, Any]) -> Any:
    """A table's rows as lists within lists, one level for each of its ranges."""
    values = dict(enumerate(map(value, table["values"])))

    def level(rows: list[Any], depth: int) -> Any:
        if depth + 1 >= len(table["names"]):
            return [values.get(cell) for row in rows for cell in row["cells"]]
        groups = groupby(rows, key=lambda row: row["prefix"][depth])
        return [level(list(group), depth + 1) for _, group in groups]

    cells = level(table["rows"], 0)
    return cells if table["names"] else cells[0]


def position(shown: Mapping[str, Any], kinds: Mapping[str, str]) -> dict[str, Any]:
    """The values of some names, from the form that they have in JSON."""
    return {
        name: text if kinds[name] in ("string", "grid") else next(_items(_tokens(text)))
        for name, text in shown.items()
    }


def _tokens(text: str) -> Iterator[str]:
    return (match[0] for match in _TOKEN.finditer(text))


def _items(tokens: Iterator[str]) -> Iterator[Any]:
    """The values up to the next closing bracket."""
    for token in tokens:
        if token in ("]", ")"):
            return
        if token == "[":
            yield list(_items(tokens))
        elif token == "(":
            yield tuple(_items(tokens))
        elif token in ("true", "false"):
            yield token == "true"
        else:
            yield ast.literal_eval(token) if token[0] in "'\"" else integer(token)


def binding(name: str, given: object, kind: str | None) -> str | dict[str, Any]:
    """What the engine takes for one name. `kind` is None if the game has no such name."""
    given = _plain(given)
    if given is None:
        return f"{name}=.."
    if kind == "string" and isinstance(given, str):
        return {"name": name, "text": given}
    if kind == "grid" and isinstance(given, list | tuple):
        if not all(isinstance(row, str) for row in given):
            raise BadInput(f"`{name}` takes a list of strings, one for each row")
        return {"name": name, "rows": list(given)}
    if isinstance(given, range) and kind != "list":
        if given.step != 1:
            raise BadInput(f"the range of `{name}` must rise in steps of 1, not {given.step}")
        return f"{name}={expression(name, given.start)}..{expression(name, given.stop - 1)}"
    if isinstance(given, list | tuple | range):
        return {"name": name, "data": _literal(name, given)}
    if kind in ("string", "grid") and not isinstance(given, str):
        raise BadInput(f"`{name}` takes text, not {type(given).__name__}")
    return f"{name}={expression(name, given)}"


def expression(name: str, given: object) -> str:
    """A string is an expression of the rules language already."""
    return given if isinstance(given, str) else _literal(name, given)


def _plain(given: object) -> object:
    """NumPy's integers and arrays as Python's own."""
    to_list = getattr(given, "tolist", None)
    return given if to_list is None else to_list()


def _literal(name: str, given: object) -> str:
    match _plain(given):
        case bool(truth):
            return "true" if truth else "false"
        case int(number):
            return decimal_digits(number)
        case str(text):
            escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
            return f'"{escaped}"'
        case tuple(fields) if len(fields) > 1:
            return "(" + ",".join(_literal(name, field) for field in fields) + ")"
        case list() | tuple() | range() as items:
            return "[" + ",".join(_literal(name, item) for item in items) + "]"
        case float(number):
            raise BadInput(
                f"`{name}` is the float {number}, which may have been rounded: "
                "give an int, such as 10**18"
            )
        case other:
            raise BadInput(f"`{name}` cannot be a {type(other).__name__}")
