"""Times the least call there is, which bounds what the package adds to any question."""

import sys
import timeit

import whowins

CALLS = 1000
MOST_SECONDS = 0.001

game = whowins.Game("state n; move n - 1")
runs = timeit.repeat(lambda: game.solve(n=1, method="search"), number=CALLS, repeat=3)
seconds = min(runs) / CALLS
print(f"| a whole call from Python | {1000 * seconds:.2f} ms | {1000 * MOST_SECONDS:g} ms |")
sys.exit(seconds > MOST_SECONDS)
