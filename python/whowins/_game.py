"""A game, and what can be asked about it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _calls, _engine, _values
from ._errors import BadInput
from ._results import Answer, Law, Table, Verdict

Names = Mapping[str, Any]

# The options that belong to one question, and so are part of its call.
_OWN_OPTIONS = ("where", "sum", "parts", "main", "strategy", "up_to")


def games() -> list[str]:
    """The names of the built-in games."""
    return _engine.games()


class Game:
    """Checked rules.

    A question takes the values of the game's names as keywords, or in a mapping if a name is also
    that of an option. The options are those of the command line, with `time` in seconds and
    `memory` in bytes. Wrong input raises `BadInput`, and a question without an answer `OutOfReach`.
    """

    def __init__(self, rules: str) -> None:
        if not isinstance(rules, str):
            raise BadInput("the rules are a string; `Game.load` reads them from a file")
        self._check("rules", rules)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Game":
        """The game in a file, which is read as the command line reads it."""
        name = os.fsencode(path).decode(errors="replace")
        game = cls.__new__(cls)
        game._check(name, _engine.text_of(name, Path(path).read_bytes()))
        return game

    @classmethod
    def built_in(cls, name: str) -> "Game":
        """One of `games()`, or an octal game such as `octal:0.137`."""
        game = cls.__new__(cls)
        game._check(name, _engine.built_in(name))
        return game

    def solve(
        self,
        /,
        *position: Names,
        value: str | None = None,
        mover: str | None = None,
        method: str | None = None,
        digits: int | None = None,
        mod: int | str | None = None,
        conjecture: bool | None = None,
        time: float | None = None,
        memory: int | None = None,
        **names: Any,
    ) -> Answer:
        """The value of a position, and a best move. Several mappings are the parts of a sum."""
        given = dict(value=value, mover=mover, method=method, digits=digits, mod=mod)
        means = dict(conjecture=conjecture, time=time, memory=memory)
        options = self._options(position, names, {**given, **means})
        details = self._ask(_calls.call("solve"), options)["json"]
        after = details["move"]
        if isinstance(after, list):
            after = [_values.position(part, self._kinds) for part in after]
        elif after is not None:
            after = _values.position(after, self._kinds)
        return Answer(_values.value(details["value"]), details["status"], after, details)

    def table(
        self,
        mapping: Names | None = None,
        /,
        *,
        value: str | None = None,
        mover: str | None = None,
        method: str | None = None,
        digits: int | None = None,
        mod: int | str | None = None,
        conjecture: bool | None = None,
        time: float | None = None,
        memory: int | None = None,
        **names: Any,
    ) -> Table:
        """The values over the names that have a `range`. The first is the outermost."""
        given = dict(value=value, mover=mover, method=method, digits=digits, mod=mod)
        means = dict(conjecture=conjecture, time=time, memory=memory)
        text, chart = self._rules.table(self._options([mapping], names, {**given, **means}))
        table = _calls.reply(text, depth=2)["json"]
        return Table(table["names"], _values.nested(table), table["status"], chart)

    def law(
        self,
        mapping: Names | None = None,
        /,
        *,
        value: str | None = None,
        mover: str | None = None,
        time: float | None = None,
        memory: int | None = None,
        **names: Any,
    ) -> Law:
        """The law for all values of the names that have none, proved if that can be done."""
        given = dict(value=value, mover=mover, time=time, memory=memory)
        reply = self._ask(_calls.call("law"), self._options([mapping], names, given))
        details = reply["json"]
        return Law(details["claim"], details["status"], details, _html=reply["html"])

    def prove(
        self,
        claim: str | None = None,
        mapping: Names | None = None,
        /,
        *,
        mover: str | None = None,
        time: float | None = None,
        memory: int | None = None,
        **names: Any,
    ) -> Verdict:
        """Settles a claim, or else the `claim` lines of the rules."""
        options = self._options([mapping], names, dict(mover=mover, time=time, memory=memory))
        reply = self._ask(_calls.call("prove", claim=claim), options)
        details = reply["json"]
        found = details["counterexample"]
        found = None if found is None else _values.position(found, self._kinds)
        return Verdict(details["status"], found, details, _html=reply["html"])

    def count(
        self,
        mapping: Names | None = None,
        /,
        *,
        where: str | None = None,
        sum: str | None = None,
        parts: int | str | None = None,
        mover: str | None = None,
        method: str | None = None,
        mod: int | str | None = None,
        conjecture: bool | None = None,
        time: float | None = None,
        memory: int | None = None,
        **names: Any,
    ) -> Answer:
        """Counts the losing positions in the ranges, or those `where` a condition holds."""
        given = dict(where=where, sum=sum, parts=parts, mover=mover, method=method, mod=mod)
        means = dict(conjecture=conjecture, time=time, memory=memory)
        call = _calls.call(
            "count",
            condition="lose" if where is None else where,
            sum=_calls.optional("sum", sum),
            parts=_calls.optional("parts", parts),
        )
        details = self._ask(call, self._options([mapping], names, {**given, **means}))["json"]
        return Answer(_values.value(details["value"]), details["status"], None, details)

    def export(
        self,
        language: str,
        mapping: Names | None = None,
        /,
        *,
        main: bool | None = None,
        strategy: bool | None = None,
        up_to: int | str | None = None,
        value: str | None = None,
        mover: str | None = None,
        method: str | None = None,
        mod: int | str | None = None,
        conjecture: bool | None = None,
        time: float | None = None,
        memory: int | None = None,
        **names: Any,
    ) -> str:
        """The law as `cpp`, `python` or `rust`, or its proof as `smtlib`."""
        given = dict(main=main, up_to=up_to, value=value, mover=mover, method=method, mod=mod)
        means = dict(strategy=strategy, conjecture=conjecture, time=time, memory=memory)
        limit = _calls.optional("up_to", up_to)
        extras = dict(main=bool(main), strategy=bool(strategy))
        call = _calls.call("export", language=language, up_to=limit, **extras)
        reply = self._ask(call, self._options([mapping], names, {**given, **means}))
        code: str = reply["json"]["code"]
        return code

    def __repr__(self) -> str:
        return f"Game({self._text!r})"

    def __getstate__(self) -> tuple[str, str]:
        return self._name, self._text

    def __setstate__(self, state: tuple[str, str]) -> None:
        self._check(*state)

    def _check(self, name: str, text: str) -> None:
        self._name = name
        self._text = text
        self._rules = _engine.Rules(name, text)
        outline = _calls.reply(self._rules.outline(), depth=3)["outline"]
        self._kinds: dict[str, str] = {each["name"]: each["kind"] for each in outline["names"]}

    def _ask(self, call: str, options: str) -> dict[str, Any]:
        return _calls.reply(self._rules.ask(call, options), depth=3)

    def _options(self, parts: Sequence[Names | None], keywords: Names, given: Names) -> str:
        """The keywords belong to the first part."""
        if not all(part is None or isinstance(part, Mapping) for part in parts):
            raise BadInput("give each value its name, as in `n=5` or `{'n': 5}`")
        first, *others = [list((part or {}).items()) for part in parts] or [[]]
        for name, option in given.items():
            if option is not None and name in self._kinds and name not in dict(first):
                raise BadInput(
                    f"`{name}` is both an option and a name of this game: "
                    f"give the game's in a mapping, as in `{{'{name}': ...}}`"
                )
        bindings: list[object] = []
        for part in [[*first, *keywords.items()], *others]:
            bindings += [_values.binding(name, each, self._kinds.get(name)) for name, each in part]
            bindings.append("+")
        shared = {name: option for name, option in given.items() if name not in _OWN_OPTIONS}
        return _calls.options(shared, bindings[:-1])
