import os
import signal
import threading

import pytest

from whowins import BadInput, Game, OutOfReach

NIM = Game.built_in("nim")
ENDLESS = Game("state a, b; move (a - 1, b * 7 % 1000000007); move (a - 2, b + a)")


def test_bad_rules_name_the_place():
    with pytest.raises(ValueError, match="rules:2:6") as caught:
        Game("state n\nmove m - 1")
    assert caught.type is BadInput


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 1e18}, "float"),
        ({"n": -1}, "n"),
        ({"m": 1}, "`m`"),
        ({"n": 1, "value": "grundi"}, "grundy"),
        ({"n": 1, "time": -1}, "seconds"),
        ({"n": 1, "digits": "3"}, "whole number"),
        ({"n": object()}, "object"),
        ({"n": "\ud800"}, "cannot be read"),
    ],
)
def test_a_bad_question_names_the_cause(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        NIM.solve(**arguments)


@pytest.mark.parametrize(("name", "amount"), [("time", 0.2), ("memory", 20_000_000)])
def test_a_hopeless_question_is_out_of_reach(name, amount):
    with pytest.raises(OutOfReach, match=f"`{name}=`"):
        ENDLESS.solve(a=500, b=1, value="grundy", method="search", **{name: amount})
    assert NIM.solve(n=1).value == "win"


def test_work_lets_other_threads_run_and_ctrl_c_stops_it():
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        timer.start()
        with pytest.raises(KeyboardInterrupt):
            ENDLESS.solve(a=500, b=1, value="grundy", method="search", time=60)
    finally:
        signal.signal(signal.SIGINT, previous)
    assert NIM.solve(n=0).value == "lose"
