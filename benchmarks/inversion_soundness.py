"""Invert random bounds, solve random inequalities and equations, and check every answer against mpmath.

usage: python benchmarks/inversion_soundness.py [COUNT [FIRST_SEED]]
"""

import random
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

import ltsym

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from derive.inversion import oracle  # noqa: E402


def main(count=300, first=0):
    tally, ratios, seconds = Counter(), [], []
    for seed in range(first, first + count):
        rng = random.Random(seed)
        bound = oracle.random_bound(rng)
        start = process_time()
        found = ltsym.invert(bound, given=oracle.GIVEN)
        proved = found.status == "proved"
        seconds.append(process_time() - start)
        tally.update({"bounds": 1, "exact forms": bool(found.exact_form), "proved": proved})
        for at in (oracle.TYPICAL, *[oracle.random_point(rng) for _ in range(3)]):
            try:
                least, edge = oracle.check_least(bound, at), oracle.check_forms(bound, found, at)
            except AssertionError as error:
                print("WRONG", seed, error)
                tally["wrong"] += 1
                continue
            tally.update({"points": 1, "least n": bool(least)})
            if not least:
                print("no least n:", seed, bound, at)
            if at is oracle.TYPICAL:
                if plain := least and oracle.check_forms(bound, found, at, of="textbook"):
                    tally.update({"textbook forms": 1, "textbook within 4x": plain <= 4 * least})
                ratios += [float(edge / least)] if edge and least else []
                tight = bool(proved and edge and least and edge <= 3 * least)
                tally["within 3x"] += tight
                if not tight:
                    print("missed:", seed, bound, found.status, edge and least and f"{float(edge / least):.1f}x")
    print(f"wrong {tally.pop('wrong', 0)},", ", ".join(f"{name} {k}" for name, k in tally.items()))
    print(f"elementary form over least n: median {median(ratios):.2f}; forms: median {median(seconds):.2f} s of CPU")


def questions(count=300, first=0):
    tally = Counter()
    for seed in range(first, first + count):
        rng = random.Random(seed)
        claim, x = oracle.random_question(rng)
        try:
            tally.update(["questions", *oracle.check_question(claim, x, oracle.random_point(rng))])
        except AssertionError as error:
            print("WRONG", seed, error)
            tally["wrong"] += 1
    print(f"wrong {tally.pop('wrong', 0)},", ", ".join(f"{name} {k}" for name, k in sorted(tally.items())))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
    questions(*map(int, sys.argv[1:]))
