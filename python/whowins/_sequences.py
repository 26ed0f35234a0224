"""The questions that need no game: pattern races and recurrences."""

from collections.abc import Iterable
from fractions import Fraction

from . import _calls, _engine, _values
from ._errors import BadInput
from ._results import Race, Recurrence


def race(
    *patterns: str,
    letters: str = "HT",
    reply: bool = False,
    time: float | None = None,
    memory: int | None = None,
) -> Race:
    """Which pattern turns up first, among letters such as `1-6` or `H=1/3,T=2/3`.

    With `reply`, the one pattern races the best reply to it, which comes first in the result.
    """
    if not all(isinstance(text, str) for text in (*patterns, letters)):
        raise BadInput('the patterns and the letters are strings, as in race("HHT", "THH")')
    call = _calls.call("race", letters=letters, patterns=patterns, reply=bool(reply))
    options = _calls.options({"time": time, "memory": memory})
    details = _calls.reply(_engine.ask(call, options), depth=2)["json"]
    wins = [Fraction(_values.value(chance)) for chance in details["win"]]
    mean = _values.value(details["mean"])
    return Race(details["patterns"], wins, None if mean == "infinite" else Fraction(mean), details)


def guess(
    terms: Iterable[int | Fraction],
    *,
    term: int | str | None = None,
    mod: int | str | None = None,
    time: float | None = None,
    memory: int | None = None,
) -> Recurrence:
    """The shortest linear recurrence that fits the terms, and its value at the index `term`."""
    written = " ".join(map(_written, terms))
    call = _calls.call("guess", terms=written, term=_calls.optional("term", term))
    options = _calls.options({"mod": mod, "time": time, "memory": memory})
    details = _calls.reply(_engine.ask(call, options), depth=2)["json"]
    coefficients = [_values.value(each) for each in details["coefficients"]]
    value = None if details["value"] is None else _values.value(details["value"])
    return Recurrence(coefficients, value, details["status"], details)


def _written(term: int | Fraction) -> str:
    if isinstance(term, Fraction):
        return "/".join(map(_values.decimal_digits, (term.numerator, term.denominator)))
    return _values.expression("a term", term)
