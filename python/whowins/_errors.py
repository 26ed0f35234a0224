"""Why there is no answer."""


class BadInput(ValueError):
    """The rules or the question are wrong. The message names the place and the cause."""

    __module__ = "whowins"


class OutOfReach(Exception):
    """There is no answer within the time, the memory or the methods."""

    __module__ = "whowins"
