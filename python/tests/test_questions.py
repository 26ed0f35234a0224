import json
import pickle
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pytest

import whowins
from whowins import Game

EXAMPLES = Path(__file__).parents[2] / "games/examples.json"
INPUTS = {
    name: each for kind in json.loads(EXAMPLES.read_text()).values() for name, each in kind.items()
}
BASH = Game("param k >= 1; state n; move n - t for t in 1..k")


def command(*words):
    program = Path(sys.executable).with_name("whowins")
    return subprocess.run([program, *words], capture_output=True, text=True)


def test_the_promised_calls():
    """Only ever added to."""
    answer = BASH.solve(k=9, n=10**18 + 7)
    assert (answer.value, answer.status, answer.move) == ("win", "proved", {"n": 10**18})
    assert BASH.solve(k=9, n=25, value="grundy").value == 5
    assert BASH.table(k=2, n=range(4)).values == ["lose", "win", "win", "lose"]
    assert BASH.law().claim == "lose iff n % (k + 1) == 0"
    assert BASH.count(k=3, n=range(1, 10**18 + 1)).value == 25 * 10**16
    assert whowins.race("HHT", "THH").wins == [Fraction(1, 4), Fraction(3, 4)]
    assert "def best_move(" in BASH.export("python", strategy=True)


@pytest.mark.parametrize("name", whowins.games())
def test_a_built_in_game_has_the_answer_of_the_command(name):
    bindings = [f"{key}={text}" for key, text in INPUTS[name].items()]
    expected = json.loads(command("solve", name, *bindings, "--json").stdout)
    assert Game.built_in(name).solve(INPUTS[name]).details["value"] == expected["value"]


def test_the_command_has_its_exit_codes():
    assert command("solve", "nim", "n=3,5,6", "-q").stdout == "lose\n"
    assert command("prove", "bash", "lose iff n % k == 0").returncode == 1
    assert command("solve", "no-such-game").returncode == 2


def test_values_are_pythons_own():
    assert Game.built_in("craps").solve().value == Fraction(244, 495)
    assert Game.built_in("craps").solve(digits=3).value == Decimal("0.493")
    assert Game.built_in("removal").solve(row=[4, 5, 1, 3], value="scores").value == (8, 5)
    pair = Game("state a: [(nat, nat)]; move a[1..] if len(a) > 0")
    assert pair.solve(a=[(1, 2), (3, 4), (5, 6)]).move == {"a": [(3, 4), (5, 6)]}
    assert BASH.solve(k=9, n=10**5000 + 7).move == {"n": 10**5000}
    assert BASH.solve(k=numpy.int64(3), n=numpy.int32(5)).move == {"n": 4}


def test_strings_and_grids_are_text():
    word = Game("state s: str; move s[1..] if len(s) > 0")
    assert word.solve(s='@a + "b"!').move == {"s": 'a + "b"!'}
    domineering = Game.built_in("domineering")
    assert domineering.solve(board=["..#", "..."]).move == {"board": [".##", ".#."]}
    assert domineering.solve(board=["..", ".."], value="canonical").value == "+-1"


def test_several_mappings_are_a_sum():
    assert Game.built_in("nim").solve({"n": 3}, {"n": 5}).move == [{"n": 3}, {"n": 3}]


def test_a_name_that_is_an_option_goes_in_a_mapping():
    game = Game("state value; move value - t for t in 1..2")
    assert game.solve({"value": 5}, value="grundy").value == 2
    with pytest.raises(whowins.BadInput, match="mapping"):
        game.solve(value=5)


def test_claims_are_proved_or_refuted():
    assert BASH.prove("lose iff n % (k + 1) == 0")
    wrong = BASH.prove("lose iff n % k == 0")
    assert not wrong
    assert (wrong.status, wrong.counterexample) == ("refuted", {"k": 1, "n": 1})


def test_exported_python_runs():
    names = {}
    exec(BASH.export("python", value="grundy"), names)
    assert names["grundy"](9, 10**18 + 7) == 7


def test_a_recurrence_is_guessed():
    found = whowins.guess([0, 1, 1, 2, 3, 5, 8, 13, 21, 34], term=90)
    assert (found.coefficients, found.value) == ([1, 1], 2880067194370816120)


def test_tables_convert_and_draw_themselves():
    table = Game.built_in("wythoff").table(a=range(2), b=range(3), value="grundy")
    assert numpy.array(table).tolist() == [[0, 1, 2], [1, 2, 0]]
    assert numpy.array(table).dtype == numpy.int64
    assert table._repr_svg_().startswith("<svg")
    assert Game("state n >= 1; move n - 1").table(n=range(3)).values == [None, "lose", "win"]


def test_a_law_draws_itself_as_text():
    html = Game("# <b>\nstate n; move n - 1").law()._repr_html_()
    assert "n % 2 == 0" in html
    assert "<b>" not in html


def test_a_file_is_read_as_people_save_it(tmp_path):
    path = tmp_path / "one.game"
    path.write_bytes("state n\r\nmove n - 1\r\n".encode("utf-16"))
    assert pickle.loads(pickle.dumps(Game.load(path))).solve(n=3).value == "win"
