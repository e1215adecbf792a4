"""Ways to decide a claim with SymPy, whose answers are taken at its word."""

import itertools
import random

import sympy as sp

from .problem import REL, Unsupported


def sign_verdict(gap, op):
    yes = {"<": gap.is_positive, "<=": gap.is_nonnegative, "==": gap.is_zero, "!=": gap.is_nonzero}[op]
    return "proved" if yes else None


def slack_forms(p):
    """goal gap after substituting hypotheses away by signed slack variables, in both directions."""

    def slack(op, integer=False):
        kind = {"integer": True} if integer else {}
        return sp.Dummy("t", positive=True, **kind) if op == "<" else sp.Dummy("t", nonnegative=True, **kind)

    for prefer_box in (True, False):
        gap, todo = p.goal[2] - p.goal[0], list(p.hyps)
        while todo:
            a, op, b = todo.pop(0)
            sub = None
            if op == "!=":
                continue
            if b.is_Symbol and not b.is_Dummy and not a.has(b) and op != "==":
                top = next((h for h in todo if h[0] == b and h[1] in ("<", "<=") and not h[2].has(b)), None)
                if prefer_box and top and (top[2] - a).is_positive and "<" in (op, top[1]):
                    todo.remove(top)
                    t, u = slack(op), slack(top[1])
                    sub = {b: (a * u + top[2] * t) / (t + u)}
                else:
                    sub = {b: a + slack(op, b.is_integer and a.is_integer)}
            else:
                for s in sorted((b - a).free_symbols, key=lambda s: (s not in (a, b), str(s))):
                    slope = sp.diff(b - a, s)
                    if not s.is_Dummy and not slope.has(s) and slope.is_nonzero:
                        sub = {s: ((0 if op == "==" else slack(op)) - (b - a).subs(s, 0)) / slope}
                        break
            if sub:
                gap, todo = gap.subs(sub), [(x.subs(sub), o, y.subs(sub)) for x, o, y in todo]
        yield gap


def sympy_assumptions(p):
    p = p.signed().closed()
    gaps = list(dict.fromkeys([p.goal[2] - p.goal[0], *slack_forms(p)]))
    for tidy in (
        lambda e: e,
        sp.expand,
        lambda e: sp.factor(sp.together(e), deep=True),
        lambda e: sp.logcombine(sp.expand(e)),
        sp.simplify,
        lambda e: sp.simplify(e.rewrite(sp.exp)),
    ):
        for gap in gaps:
            try:
                if v := sign_verdict(tidy(gap), p.goal[1]):
                    return v
            except Exception:
                pass
    return None


def sympy_ask(p):
    p = p.signed().closed()

    def rel(r):
        return REL[r[1]](r[0], r[2])

    answer = sp.ask(rel(p.goal), sp.And(*map(rel, p.hyps)))
    return {True: "proved", False: "refuted"}.get(answer)


def univariate(p):
    if len(p.syms) != 1:
        raise Unsupported("several variables")
    x = sp.Dummy("x", real=True)
    q = p.signed().closed()
    q = q.map(lambda e: e.xreplace(dict.fromkeys(q.syms, x)))
    domain = sp.S.Reals
    for a, op, b in q.hyps:
        domain &= sp.solveset(REL[op](a, b), x, sp.S.Reals)
    return x, q.goal[2] - q.goal[0], q.goal[1], domain


def sympy_solveset(p):
    x, gap, op, domain = univariate(p)
    broken = REL[op](0, gap, evaluate=False).negated
    for solve in (lambda: sp.solveset(broken, x, domain), lambda: sp.reduce_inequalities(broken, x).as_set() & domain):
        try:
            bad = solve()
        except Exception:
            continue
        if p.syms[0].is_integer:
            bad &= sp.S.Integers
        if bad.is_empty is not None and not bad.has(sp.ConditionSet):
            return "proved" if bad.is_empty else "refuted"
    return None


def sympy_range(p):
    x, gap, op, domain = univariate(p)
    if op not in ("<", "<="):
        return None
    values = sp.calculus.util.function_range(gap, x, domain)
    if values.is_empty:
        return None
    if values.inf.is_positive or (values.inf.is_zero and (op == "<=" or values.contains(0) is sp.false)):
        return "proved"
    if values.inf.is_extended_negative and not p.syms[0].is_integer:
        return "refuted"
    return None


def sympy_subs(p):
    """What a user does to refute: try values."""
    R, rng = sp.Rational, random.Random(0)
    pool = [
        R(v) for v in "0 1 2 3 5 10 100 1000 -1 -2 -10 1/2 1/4 3/4 3/2 1/10 9/10 1/100 99/100 1/1000 -1/2 -9/10".split()
    ]
    choices = []
    for s in p.syms:
        own = [h for h in p.hyps if (h[2] - h[0]).free_symbols == {s} and s in (h[0], h[2])]
        ends = [e for h in own for e in (h[0], h[2]) if e.is_number]
        cands = pool + ends + [e + d for e in ends for d in (1, -1, R(1, 100), R(-1, 100))]
        cands += [(a + b) / 2 for a, b in itertools.combinations(ends, 2)]
        choices.append(
            [
                c
                for c in dict.fromkeys(cands)
                if (c.is_integer or not s.is_integer)
                and all(REL[op](a.subs(s, c), b.subs(s, c)) is sp.true for a, op, b in own)
            ]
            or pool
        )
    points = itertools.product(*choices) if len(choices) < 2 else ([rng.choice(c) for c in choices] for _ in range(400))
    if any(p.violated({s.name: v for s, v in zip(p.syms, pt, strict=False)}) for pt in points):
        return "refuted"
    return None
