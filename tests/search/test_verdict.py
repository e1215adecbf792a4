import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import mpmath
import pytest
import sympy

import ltsym
from ltsym.elaborate.reading import parse
from ltsym.kernel.intervals import enclose, fraction

COUNT = ["n integer", "n >= 1"]
HOEFFDING = ("log(1-p+p*exp(t)) - p*t <= t^2/8", ["0 <= p <= 1"])


def prove(claim, given=()):
    return ltsym.prove(claim, given, timeout=120)


@pytest.mark.parametrize(
    ("claim", "given", "witness"),
    [
        ("2^n >= n^2", COUNT, {"n": 3}),
        ("log(1+x) < x", ["x > -1"], {"x": 0}),
        ("exp(x) <= 1 + x + x^2", ["x <= 1.7933"], {"x": sympy.Rational(17933, 10000)}),
        ("x^2 > y", ["y == 2", "x == sqrt(y)"], {"x": sympy.sqrt(2), "y": 2}),
        ("exp(2^-22) <= 1 + 2^-22 + 2^-45", [], {}),
        ("Sum(1/k^2, (k,1,oo)) <= 1.644934066", [], {}),
    ],
)
def test_a_counterexample_is_the_plainest(claim, given, witness):
    verdict = prove(claim, given)
    assert (verdict.status, verdict.counterexample) == ("refuted", witness)
    assert ltsym.verify(verdict.derivation.to_json()).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("log(1-p+p*exp(t)) - p*t <= t^2/8.0001", ["0 <= p <= 1"]),
        ("(1 + 1/n)^n <= 2.718281828", COUNT),
        ("log(n) <= 11*n^(1/30)", COUNT),
        ("Integral(exp(-x^2/2), (x,t,oo)) <= 1.2533*exp(-t^2/2)", ["t >= 0"]),
    ],
)
def test_a_constant_that_is_barely_wrong_is_refuted(claim, given):
    assert prove(claim, given).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "given", "status", "needs"),
    [
        ("log(x) <= x - 1", [], "undecided", "[x > 0]"),
        ("(1 - 1/n)^n >= 1/3", ["n integer", "n >= 5"], "refuted", "[n >= 6]"),
        ("log(2/delta) <= 2*log(1/delta)", ["0 < delta < 1"], "refuted", "[delta <= 1/2]"),
        ("log(n/d) >= 0", ["n >= 1", "d >= 1"], "refuted", "[n >= d]"),
    ],
)
def test_a_missing_hypothesis_is_named(claim, given, status, needs):
    verdict = prove(claim, given)
    assert (verdict.status, str(verdict.needs)) == (status, needs)
    assert "holds if" in repr(verdict)


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], ["exp(x) <= x"], ["n integer", "0 < n < 1"], ["1 > 2"]])
def test_contradictory_givens_are_an_error(given):
    with pytest.raises(ltsym.InputError, match="can never hold"):
        prove("1 <= 0", given)


@pytest.mark.parametrize("timeout", [0, -1, "soon", float("nan")])
def test_a_time_limit_is_a_positive_number(timeout):
    with pytest.raises(ltsym.InputError, match="time limit"):
        ltsym.prove("x <= x", timeout=timeout)


def test_a_claim_that_is_nowhere_defined_gets_no_impossible_hypothesis():
    verdict = prove("(-8)^(1/3) == -2")
    assert (verdict.status, verdict.needs) == ("undecided", [])
    assert "not defined" in repr(verdict)


def test_an_undecided_claim_says_what_is_open():
    assert "converges" in repr(prove("Integral(1/x, (x,0,1)) > 5")).partition("enough to show")[2]


@pytest.mark.parametrize(
    "claim", ["9^9^9^9 > 1", "(10^9)! > 10^100", "(a+b+c+d+f+g+h)^60 >= 0", "sqrt(" * 40 + "x^2" + ")" * 40 + " >= 0"]
)
def test_huge_numbers_are_not_written_out(claim):
    assert "Proof" in repr(prove(claim))


def test_an_astronomical_integral_is_not_written_out():
    assert ltsym.prove("Integral(exp(x^6/4), (x, t, oo)) <= exp(-t^2/2)", ["t >= 0"], timeout=3).status != "proved"


@pytest.mark.parametrize("text", ["exp(10^12)", "exp(-10^12)"])
def test_an_astronomical_endpoint_is_not_made_a_fraction(text):
    with pytest.raises(ltsym.InputError, match="written out"):
        fraction(enclose(parse(text), {}).high)


def test_running_out_of_time_is_undecided():
    verdict = ltsym.prove(*HOEFFDING, timeout=1e-6)
    assert verdict.status == "undecided"
    assert "time allowed" in repr(verdict)


def test_the_assumptions_of_symbols_are_givens():
    x = sympy.Symbol("x", positive=True)
    verdict = prove(sympy.log(x) <= x - 1)
    assert verdict.status == "proved"
    assert verdict.statement.free_symbols == {x}


def test_a_certificate_replays_to_the_same_statement():
    verdict = prove(*HOEFFDING)
    again = ltsym.verify(verdict.derivation.to_json())
    assert (again.status, again.statement) == ("proved", verdict.statement)


def test_a_certificate_without_its_hypotheses_says_why_it_fails():
    certificate = json.loads(prove("log(1+x) <= x", ["x > -1"]).derivation.to_json())
    verdict = ltsym.verify(json.dumps({**certificate, "given": []}))
    assert verdict.status == "undecided"
    assert "does not replay" in repr(verdict)


def test_the_same_input_gives_the_same_proof_in_any_process_and_thread():
    code = f"import ltsym; print(ltsym.prove(*{HOEFFDING!r}, timeout=120).derivation.to_json())"
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    elsewhere = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True).stdout
    digits = mpmath.mp.dps
    with ThreadPoolExecutor(4) as pool:
        proofs = set(pool.map(lambda _: prove(*HOEFFDING).derivation.to_json(), range(4)))
    assert proofs == {elsewhere.strip()}
    assert mpmath.mp.dps == digits


def test_the_commands_exit_by_the_verdict(run, tmp_path):
    saved = tmp_path / "proof.json"
    assert run("prove", "-log(x) >= 1 - x", "--given", "x > 0", "--certificate", saved).exit_code == 0
    assert "Proof" in run("verify", saved).stdout
    refuted = run("prove", "x^2 >= x", "--format", "json")
    assert (refuted.exit_code, json.loads(refuted.stdout)["counterexample"]) == (1, {"x": "1/2"})
    assert run("prove", "log(x) <= x").exit_code == 3
    assert run("prove", "x + 1").exit_code == 2
    saved.write_text("{}")
    assert run("verify", saved).exit_code == 2
