"""Solves mathematical games exactly, from their rules.

>>> import whowins
>>> game = whowins.Game("param k >= 1; state n; move n - t for t in 1..k")
>>> game.solve(k=9, n=10**18 + 7).value
'win'
>>> game.law().claim
'lose iff n % (k + 1) == 0'
"""

from . import _engine
from ._errors import BadInput, OutOfReach
from ._game import Game, games
from ._results import Answer, Law, Race, Recurrence, Table, Verdict
from ._sequences import guess, race

__all__ = [
    "Answer",
    "BadInput",
    "Game",
    "Law",
    "OutOfReach",
    "Race",
    "Recurrence",
    "Table",
    "Verdict",
    "games",
    "guess",
    "race",
]
__version__ = _engine.version()
