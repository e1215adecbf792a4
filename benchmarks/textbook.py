"""How many model-written bounds get a textbook form, and how many other questions get the kind of answer asked for."""

import ast
import json
from pathlib import Path

import sympy

import ltsym

CASES = Path(__file__).parent / "cases/textbook"


def rows(name):
    return map(json.loads, (CASES / name).read_text().splitlines())


def size(formula):
    return sum(isinstance(node, ast.BinOp | ast.Call) for node in ast.walk(ast.parse(str(formula))))


def is_plain(case):
    """Proved, about as short as the case's shape, without roots, and at most 4 times the least n."""
    form, point = ltsym.invert(case["bound"], given=case["given"], timeout=600).textbook, case["cases"][0]
    if form is None or "sqrt" in str(form) or size(form) > size(case["shape"]) + 1:
        return False
    value = form.subs({x: sympy.Rational(point["at"][x.name]) for x in form.free_symbols})
    assert value > int(point["least"]) - 1, case["id"]
    return bool(value <= 4 * int(point["least"]))


def is_answered(case):
    found = ltsym.invert(case["ask"], solve_for=case["for"], given=case["given"], at=case["at"], timeout=600)
    return found.statuses.get(case["wants"]) == "proved"


def main():
    for name, test in (("inversions.jsonl", is_plain), ("questions.jsonl", is_answered)):
        outcomes = {case["id"]: test(case) for case in rows(name)}
        print(
            f"{name}: {sum(outcomes.values())}/{len(outcomes)}", *[f"missed {k}" for k in outcomes if not outcomes[k]]
        )


if __name__ == "__main__":
    main()
