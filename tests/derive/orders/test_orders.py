import json
import random

import mpmath
import pytest
import sympy
from derive import scaling_oracle as oracle

import ltsym
from ltsym.derive.orders.region import Region
from ltsym.elaborate.reading import parse
from ltsym.syntax.text import to_ascii, to_text

ORDERS, RATES = oracle.cases("orders"), oracle.cases("rates")
VC = "sqrt((32*d*log(e*n/d) + log(16/delta))/n)", "sqrt((d*log(n/d) + log(1/delta))/n)"


def big_o(*arguments, **options):
    return ltsym.big_o(*arguments, timeout=600, **options)


def rate(*arguments, **options):
    return ltsym.rate(*arguments, timeout=600, **options)


@pytest.mark.parametrize("case", ORDERS[:21] + ORDERS[22::20], ids=lambda case: case["f"])
def test_order_is_decided_and_agrees_with_numerics(case):
    verdict = big_o(case["f"], case["g"], case["given"])
    assert verdict.status == ("proved" if case["truth"] else "refuted")
    oracle.check_order(case["f"], case["g"], case["given"], verdict, random.Random(0))
    if "best_constant" in case:
        assert 1 <= verdict.constant / oracle.expression(case["best_constant"]) <= 2


@pytest.mark.parametrize("seed", range(4))
def test_generated_pairs(seed):
    f, g, given = oracle.random_pair(rng := random.Random(seed))
    verdict = big_o(f, g, given)
    assert verdict.status != "undecided"
    oracle.check_order(f, g, given, verdict, rng)


def test_both_verdicts_replay():
    true, false = (big_o(*VC, ["d >= 1", size, "0 < delta < 1"]) for size in ("n >= 2*d", "n >= d"))
    assert (true.status, true.path, false.status, false.constant) == ("proved", None, "refuted", None)
    assert false.path["n"] == false.path["d"] == sympy.Symbol("k")
    assert {ltsym.verify(verdict.derivation.to_json()).status for verdict in (true, false)} == {"proved"}


def test_a_path_keeps_integers_whole():
    given = ["n integer", "d integer", "d >= 1", "n >= d"]
    verdict = big_o("d*log(n)", "d*log(e*n/d)", given)
    oracle.check_path("d*log(n)", "d*log(e*n/d)", given, verdict.path)


def test_a_cited_theorem_is_named():
    verdict = big_o("n!", "(n/e)^n", "n integer, n >= 1")
    assert (verdict.status, verdict.cites) == ("refuted", ("stirling",)) and "Stirling" in verdict.render()
    assert ltsym.verify(verdict.derivation.to_json()).statement == verdict.statement


def test_omega_and_theta():
    both = big_o("log(1 + x)", "x", "0 < x <= 1", kind="Theta")
    assert both.status == "proved" and both.constant == 1 and 0.5 < both.lower_constant <= sympy.log(2)
    assert big_o("log(1 + x)", "x", "x > 0", kind="Theta").status == "refuted"
    assert big_o("n^2", "3*n", "n >= 1", kind="Omega").constant == sympy.Rational(1, 3)


def test_signs_and_definedness():
    assert big_o("x - x^3", "x", "-1 <= x <= 1").status == "proved"
    assert big_o("-n^2", "n", "n >= 1").status == "refuted"
    undefined = big_o("log(n)", "n")
    assert undefined.status == "undecided" and list(map(str, undefined.needs)) == ["n > 0"]


def test_a_misleading_region_proves_nothing(monkeypatch):
    monkeypatch.setattr(Region, "_escaping", lambda *_: iter(()))
    assert ltsym.big_o("log(n)", "1", "n >= 1", timeout=1).status == "undecided"


def test_a_ratio_that_settles_late_is_not_refuted():
    assert ltsym.big_o("min(n, 10^50)", "1", "n >= 1", timeout=1).status != "refuted"
    assert big_o("log(n)", "10^6 + log(n)/1000", "n >= 1").status == "proved"


@pytest.mark.parametrize("case", RATES[:6] + RATES[6::9], ids=lambda case: case["f"])
def test_rate_is_short_and_is_a_bound(case):
    found = rate(case["f"], case["given"])
    assert found.status == "proved" and not found.proposed
    assert found.expr == oracle.expression(case["rate"])
    ratio = oracle.check_bound(
        case["f"], found.constant * found.expr, oracle.relations(case["given"]), random.Random(0)
    )
    assert ratio > 0.05


def test_usual_region_is_proposed_and_stated():
    found = rate("vc")
    assert to_text(found.rate) == "√((d log(n/d) + log(1/δ))/n)"
    assert {"n >= 2*d", "delta <= 1/2"} <= set(map(str, found.given))
    assert "For d ≥ 1, 0 < δ ≤ 1/2 and n ≥ 2d (the usual region)" in found.render()
    assert "log(en/d)" in to_text(rate("vc", "n >= d").rate)


def test_confidence_stays_unless_it_is_fixed():
    assert to_ascii(rate("log(2/delta)/n", "n >= 1, 1/100 <= delta <= 1/2").rate) == "log(1/delta)/n"
    fixed = rate("vc", fixed="delta")
    assert to_ascii(fixed.rate) == "sqrt(d*log(n/d)/n)" and fixed.constant.free_symbols == {sympy.Symbol("delta")}
    oracle.check_bound(ltsym.catalogue["vc"].expr, fixed.constant * fixed.expr, list(fixed.given), random.Random(0))


def test_tilde_says_what_it_hides():
    f = "sqrt((d*log(2*n) + log(2*n/delta))/n)"
    found = rate(f, tilde=True)
    assert (to_ascii(found.rate), to_ascii(found.logarithms)) == ("sqrt((d + log(1/delta))/n)", "sqrt(log(n))")
    oracle.check_bound(f, found.constant * found.hidden * found.expr, list(found.given), random.Random(0))


@pytest.mark.parametrize(
    ("f", "limit", "leading"),
    [
        ("vc", "n -> oo", "sqrt(2*d*log(n)/n)"),
        ("8*(2*d*log(16*e/eps) + log(2/delta))/eps", "ε → 0", "16*d*log(1/eps)/eps"),
        ("sqrt(n + 1) - sqrt(n)", r"n \to \infty", "1/(2*sqrt(n))"),
    ],
)
def test_leading_terms(f, limit, leading):
    found = rate(f, limit=limit)
    assert (found.status, to_ascii(found.limit.leading)) == ("proved", leading)


def test_comparison_at_values():
    found = ltsym.compare("vc", "finite-class", at={"d": 10, "H": "2^100", "delta": 0.05}, timeout=600)

    def vc(n):
        return mpmath.sqrt(20 * mpmath.log(mpmath.e * n / 10) / n) + mpmath.sqrt(mpmath.log(20) / (2 * n))

    def finite(n):
        return mpmath.sqrt(mpmath.log(2**100 * 40) / (2 * n))

    sizes = range(10, 300)
    assert (found.smaller, found.from_n) == ("second", 1 + max(n for n in sizes if finite(n) > vc(n)))
    assert found.nonvacuous == tuple(1 + max(n for n in sizes if f(n) >= 1) for f in (vc, finite))


def test_comparison_by_formula():
    found = ltsym.compare("a/n", "b/sqrt(n)", timeout=600)
    a, b = sympy.symbols("a b")
    assert (found.smaller, found.from_n, found.nonvacuous) == ("first", a**2 / b**2, (a, b**2))
    assert ltsym.verify(found.derivation.to_json()).status == "proved"
    assert ltsym.compare("2/n", "1/n + 1/n", timeout=600).smaller == "equal"
    assert "is vacuous" in ltsym.compare("2 + 1/n", "1/n", timeout=600).render()


@pytest.mark.parametrize(
    ("psi", "power", "order"),
    [
        ("2*sigma*r*sqrt(d/n)", 2, "sigma*sqrt(d/n)"),
        ("sqrt(r*d/n) + log(1/delta)/n", 1, "(d + log(1/delta))/n"),
        ("r^(1 - p/2)/sqrt(n)", 2, "n^(-1/(2 + p))"),
    ],
)
def test_fixed_point_is_where_the_sides_cross(psi, power, order):
    found = ltsym.fixed_point(psi, power=power, timeout=600)
    assert found.status == "proved" and sympy.simplify(found.expr - oracle.expression(order)) == 0
    gap = oracle.expression(f"{psi} - r^{power}")
    with mpmath.workdps(oracle.DIGITS):
        for point in oracle.points(list(found.given), [], random.Random(0), 5):
            radius = oracle.value(found.radius, point)
            before, after = (oracle.value(gap, {**point, "r": radius * k}) for k in (0.999, 1.001))
            assert before > 0 > after


def test_fixed_point_with_a_regime_in_which_it_is_zero():
    found = ltsym.fixed_point("min(r*sqrt(d/n), B/sqrt(n))", gamma="gamma", power=1, timeout=600)
    at = {"B": 6, "gamma": 1, "n": 9}
    assert [found.radius.subs({**at, "d": d}) for d in (9, 10)] == [0, 2]
    assert ltsym.verify(found.derivation.to_json()).status == "proved"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["big-o", "x", "x", "--given", "x > 1, x < 0"], "the region is empty"),
        (["big-o", "x", "x", "--kind", "little"], "the kind is O, Omega or Theta"),
        (["rate", "vc", "--fixed", "Delta"], "did you mean delta?"),
        (["rate", "vc", "--limit", "n"], 'write the limit as "n -> oo"'),
        (["compare", "1/n", "2/n", "--at", "n=3"], "cannot be given a value"),
        (["fixed-point", "2*r", "--power", "1"], "holds for no r > 0"),
        (["fixed-point", "r", "--gamma", "-1"], "gamma must be positive"),
    ],
)
def test_bad_input_is_named(run, arguments, message):
    result = run(*arguments, "--timeout", 600)
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize("ticks", [5, 300, 3_000])
def test_running_out_of_time_leaves_a_result_that_prints(monkeypatch, ticks):
    clock = iter(range(10**9))
    monkeypatch.setattr("ltsym.terms.clock.monotonic", lambda: next(clock))
    f, g = map(parse, VC)
    for call in (ltsym.big_o, ltsym.compare):
        assert call(f, g, "n >= 2*d >= 2, 0 < delta < 1", timeout=ticks).render("latex")
    assert "ndecided" in ltsym.fixed_point("sqrt(r*d*log(e/r)/n)", power=1, timeout=ticks).render()
    assert ltsym.rate(f, timeout=ticks).status == "undecided"


def test_commands_and_typesetting(run, compile_latex):
    refuted = run("big-o", "vc-two-sided", VC[1], "--format", "latex", "--timeout", 600)
    assert refuted.exit_code == 1
    answer = json.loads(run("rate", "hoeffding", "--format", "json", "--timeout", 600).stdout)
    assert (answer["rate"], answer["constant"]) == ("sqrt(log(1/delta)/n)", "1")
    others = [rate("vc"), ltsym.compare("10/n", "1/sqrt(n)"), ltsym.fixed_point("sqrt(r*d/n) + 1/n", power=1)]
    compile_latex(refuted.stdout + "".join(ltsym.latex(result, detail=True) for result in others))
