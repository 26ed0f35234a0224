"""Solutions to two problems, with the mistake that the argument names."""

import ctypes
import sys

mistake = sys.argv[1]
numbers = map(int, sys.stdin.read().split())
largest = 0
for _ in range(next(numbers)):
    if mistake == "overflow":
        n, k = ctypes.c_int32(next(numbers)).value, next(numbers)
        print(n % (k + 1) != 0)
        continue
    heaps = [next(numbers) for _ in range(next(numbers))]
    largest = max([*heaps, largest if mistake == "state" else 0])
    rest = sum(heaps) - largest
    dominates = largest >= rest if mistake == "edge" else largest > rest
    print(dominates or sum(heaps) % 2 == 1)
