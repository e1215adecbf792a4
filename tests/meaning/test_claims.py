"""The generator: its laws are true, its slips are caught, and the three syntaxes say the same."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest
import sympy as sp
from meaning import writing
from meaning.claims import LAWS, generate, instance
from meaning.infinite import Unknown
from meaning.judging import Answer, judged, syntaxes, variant, written
from meaning.reading import declaration, read
from meaning.values import holds


@pytest.fixture(scope="module")
def claims():
    return [generate(Random(index)) for index in range(250)]


@pytest.mark.parametrize("family", LAWS)
def test_every_law_has_models_and_holds_in_them(family):
    for law in LAWS[family]:
        claim = instance(family, law, Random(0), slip=False)
        models, failure = claim.problem.search(Random(0), enough=20)
        assert models and failure is None, claim


def test_claims_are_seeded_distinct_and_half_true(claims):
    assert claims[:20] == [generate(Random(index)) for index in range(20)]
    assert len(set(claims)) > 0.97 * len(claims)
    assert 0.4 < sum(not claim.failure for claim in claims) / len(claims) < 0.6


def test_a_false_claim_comes_with_a_model_of_its_givens(claims):
    for claim in claims:
        if claim.failure:
            assert all(holds(given, claim.failure) for given in claim.problem.given)
            assert not holds(claim.problem.claim, claim.failure)


def test_a_variant_of_a_true_claim_is_true(claims):
    for claim in claims:
        if not claim.failure:
            _, changed, _ = variant(claim, "text", Random(claim.claim))
            assert changed.problem.search(Random(0), enough=4)[1] is None


def test_wrong_verdicts_are_faults(claims):
    for claim in claims:
        right, wrong = ("refuted", "proved") if claim.failure else ("proved", "refuted")
        answer = Answer(claim, "text", wrong)
        assert judged(answer).fault and not judged(replace(answer, status=right)).fault


GROUP = r"(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\w))"
TRANSLITERATION = [
    (r"\$", ""),
    (r"\\mathcal\{(\w)\}", r"cal\1"),
    (r"\\mathbb\{R\}", "Reals"),
    (r"\\mathbb\{E\}_\{(\S+) \\sim (\S+?)\}", r"E(\1 ~ \2)"),
    (r"(\\mathbb\{E\}|\\Pr)_(\w)", r"\1§\2"),
    (r"\\mathbb\{E\}", "E"),
    (r"\\operatorname\{Var\}", "Var"),
    (r"\\mathbf\{1\}\\\{(.*?)\\\}", r"indicator(\1)"),
    (r"(.*) \\quad \\forall (.*)", r"forall \2: \1"),
    (r"\\in \\\{(\w), \\dots, (.*?)\\\}", r"= \1..\2"),
    (rf"(\\sum|\\prod)_\{{(\w+)=(\w)\}}\^{GROUP}", r"\1(\2 = \3..\4\5)"),
    (r"(\\max)_\{(\w) \\le (\w) \\le (\w)\}", r"\1(\3 = \2..\4)"),
    (r"(\\sum|\\sup|\\inf)_\{(.*?)\}", r"\1(\2)"),
    (rf"_{GROUP}", r"[\1\2]"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"((\1)/(\2))"),
    (r"\\left\|(calH|H|A)\\right\|", r"card(\1)"),
    (r"\\left\|", "abs("),
    (r"\\right\|| \\rangle", ")"),
    (r"\\langle ", "dot("),
    (r"\\\|(.*?)\\\|", r"norm(\1)"),
    (r"\\left|\\right", ""),
    (r"\\le\b", "<="),
    (r"\\ge\b", ">="),
    (r"\\l(and|or)", r"\1"),
    (r"\\cdot", "*"),
]


def transliterated(latex):
    """LaTeX as plain text, by a route that shares nothing with the writer."""
    for pattern, replacement in TRANSLITERATION:
        while (changed := re.sub(pattern, replacement, latex)) != latex:
            latex = changed
    text = latex.replace("\\", "").replace("§", "_")
    text = re.sub(r"\b((?:sum|prod|sup|inf|max)\(\w+ (?:=|in) [^()]*\)) ", r"\1", text)
    text = re.sub(r"\s*\b(forall|in|and|or)\b\s*", r"§\1§", text)
    return re.sub(r"(?<=[\w)\]]) (?=[\w(])", "*", text).replace("§", " ")


def forms(claims, syntax):
    """Each formula that has a form in this syntax: its claim, its text and that form."""
    for claim in claims:
        if syntax in syntaxes(claim):
            for text, form in zip(written(claim, "text"), written(claim, syntax), strict=True):
                if form is not text and not declaration(text):
                    yield claim, text, form


def test_latex_says_what_the_text_says(claims):
    pairs = [(read(text), read(transliterated(latex))) for _, text, latex in forms(claims, "latex")]
    assert len(pairs) > 250
    for original, again in pairs:
        assert writing.text(again) == writing.text(original)


def sympy_value(e, model, local):
    """A SymPy object's value in a model, by SymPy's definitions and without the oracle's evaluator."""

    def part(x, **more):
        return sympy_value(x, model, local | more)

    def mean(x):
        return Fraction(1, len(model.outcomes)) * sum(part(x, **outcome) for outcome in model.outcomes)

    kind = type(e).__name__
    if e is sp.true or e is sp.false:
        return bool(e)
    if e.is_Rational:
        return Fraction(e.p, e.q)
    if kind in ("Symbol", "RandomSymbol"):
        return (model.values | local)[str(e)]
    if kind in ("Expectation", "Probability", "Variance"):
        return mean(e.args[0]) if kind != "Variance" else mean(e.args[0] ** 2) - mean(e.args[0]) ** 2
    if kind == "Sum":
        index, first, last = e.limits[0]
        return sum(part(e.function, **{index.name: i}) for i in range(int(part(first)), int(part(last)) + 1))
    if kind == "Indexed":
        return model.values[str(e.base)](part(e.indices[0]))
    parts = [part(argument) for argument in e.args]
    if e.is_Relational:
        return bool(e.func(*(round(x, 9) if isinstance(x, float) else x for x in (parts[0] - parts[1], 0))))
    plain = {"Add": sum, "Mul": math.prod, "Max": max, "Min": min, "And": all, "Or": any}
    if kind in plain:
        return plain[kind](parts)
    spread = {"Pow": lambda x, y: Fraction(x) ** y, "Abs": abs, "exp": math.exp, "Exp1": lambda: math.e}
    return (spread.get(kind) or model.values[kind])(*parts)


def test_sympy_says_what_the_text_says(claims):
    compared = 0
    for claim, text, form in forms(claims, "sympy"):
        models = [*claim.problem.models(Random(0), tries=4), claim.failure]
        for model in (model for model in models if model and not model.law):
            with suppress(Unknown):
                expected = holds(read(text), model)
                assert all(sympy_value(form, model, outcome) for outcome in model.outcomes) == expected, (text, form)
                compared += 1
    assert compared > 200
