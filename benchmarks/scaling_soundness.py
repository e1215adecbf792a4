"""Random optima, tunings, orders and rates, with every answer checked against mpmath.

usage: python benchmarks/scaling_soundness.py [optima|choices|tunings|orders|rates|sums [COUNT [FIRST_SEED]]]
"""

import random
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from time import process_time

import ltsym

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from derive import scaling_oracle as oracle  # noqa: E402


def optima(rng):
    objective, given = oracle.random_objective(rng)
    yield objective, given
    try:
        found = ltsym.minimize(objective, "t", given)
    except ltsym.InputError:
        yield "refused"
        return
    yield "no closed form" if found.equation else found.status
    if found.status == "proved":
        oracle.check_optimum(objective, "t", given, found, rng)
    if found.convenient:
        oracle.check_choice(objective, "t", given, found.convenient, rng)


def choices(rng):
    objective, given = oracle.random_tuning(rng)
    yield objective, given
    found = ltsym.minimize(objective, "t", given)
    yield "convenient" if found.convenient else found.status
    if found.convenient:
        oracle.check_choice(objective, "t", given, found.convenient, rng)
    if found.status == "proved":
        oracle.check_optimum(objective, "t", given, found, rng)


def tunings(rng):
    objective, given = oracle.random_pair_of_variables(rng)
    yield objective, given
    found = ltsym.minimize(objective, ["s", "t"], given)
    yield found.status
    if found.status == "proved":
        oracle.check_joint(objective, given, found, rng)


def sums(rng):
    body = oracle.random_summand(rng)
    yield (body,)
    found = ltsym.rate(f"sum(t=1..n) ({body})", "n integer, n >= 2", limit="n -> oo")
    yield found.status
    if found.status == "proved":
        oracle.check_sum(body, found)


def orders(rng):
    f, g, given = oracle.random_pair(rng)
    yield f, g, given
    verdict = ltsym.big_o(f, g, given)
    yield verdict.status
    oracle.check_order(f, g, given, verdict, rng)


def rates(rng):
    f, given = oracle.random_bound(rng)
    yield f, given
    found = ltsym.rate(f, given)
    yield found.status
    if found.status == "proved":
        oracle.check_bound(f, found.constant * found.expr, oracle.relations(given), rng)


def run(kind, count, first):
    """Each kind yields its problem, then its outcome, and then checks it."""
    tally, seconds = Counter(), []
    for seed in range(first, first + count):
        stages = kind(random.Random(seed))
        problem, start = next(stages), process_time()
        tally[outcome := next(stages)] += 1
        seconds.append(process_time() - start)
        if outcome == "undecided":
            print("undecided:", seed, *problem, flush=True)
        try:
            next(stages, None)
        except AssertionError as error:
            print("WRONG", seed, *problem, error, flush=True)
            tally["wrong"] += 1
    figures = ", ".join(f"{name} {k}" for name, k in tally.items() if name != "wrong")
    print(
        f"{kind.__name__}: wrong {tally['wrong']}, {figures}; median {median(seconds):.2f} s, most {max(seconds):.1f} s"
    )


if __name__ == "__main__":
    name, count, first = [*sys.argv[1:], *[None, 200, 0][len(sys.argv) - 1 :]]
    for kind in (optima, choices, tunings, orders, rates, sums):
        if name in (None, kind.__name__):
            run(kind, int(count), int(first))
