"""What questions give back. `details` is always what the command prints with `--json`."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ._engine import Chart

# A notebook would choke on a picture of more cells.
_MOST_DRAWN_CELLS = 250_000
# A notebook has no style sheet of ours, and would draw a formula on one endless line.
_STYLE = (
    "<style>.whowins pre { white-space: pre-wrap } .whowins dt { font-weight: bold; float: none }"
    " .whowins dd { margin-left: 2em; float: none; width: auto }</style>"
)


@dataclass(frozen=True)
class Answer:
    """The value of a position, or a count.

    `move` is the position after a best move. It is a list of positions for a sum or a split, and
    None if there is no move, or if the move ends the game or is left to chance.
    """

    value: Any
    status: str
    move: Any
    details: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Table:
    """Values over ranges: lists within lists in the order of `names`, with None where illegal."""

    names: list[str]
    values: Any
    status: str
    _chart: Chart | None = field(default=None, repr=False, compare=False)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if copy is False:
            raise ValueError("a table cannot become an array without a copy")
        cells = numpy.array(self.values, dtype=object)
        if dtype is not None:
            return cells.astype(dtype)
        # Left to itself, NumPy would turn numbers among words into words, and round huge ones.
        if all(type(cell) is int and abs(cell) < 2**63 for cell in cells.flat):
            return cells.astype(numpy.int64)
        return cells.astype(str) if all(type(cell) is str for cell in cells.flat) else cells

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.names, self.values, self.status)

    def _repr_svg_(self) -> str | None:
        if self._chart is None or not 0 < self._chart.cell_count() <= _MOST_DRAWN_CELLS:
            return None
        return self._chart.svg()


@dataclass(frozen=True)
class _Drawn:
    _html: str = field(repr=False, compare=False, kw_only=True)

    def _repr_html_(self) -> str:
        return f'{_STYLE}<div class="whowins">{self._html}</div>'


@dataclass(frozen=True)
class Law(_Drawn):
    """A pattern that is `proved` or `conjectured`. `claim` is None if it has no formula."""

    claim: str | None
    status: str
    details: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Verdict(_Drawn):
    """Whether a claim is `proved`, `refuted` or `unknown`. It is true only if proved."""

    status: str
    counterexample: dict[str, Any] | None
    details: dict[str, Any] = field(repr=False)

    def __bool__(self) -> bool:
        return self.status == "proved"


@dataclass(frozen=True)
class Race:
    """Each pattern's chance to turn up first and alone, and the mean number of draws if it ends."""

    patterns: list[str]
    wins: list[Fraction]
    mean: Fraction | None
    details: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Recurrence:
    """The conjecture a(n) = c1 a(n-1) + ... + cd a(n-d). `value` is the term that was asked for."""

    coefficients: list[int | Fraction]
    value: int | Fraction | None
    status: str
    details: dict[str, Any] = field(repr=False)
