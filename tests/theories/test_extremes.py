"""Suprema that are attained, and series of unknown value. Each true claim stands beside a false one."""

import pytest

import ltsym

BALL = r"\sup_{{w \in \mathbb R^d: \|w\|_{} \le B}} \langle w, v \rangle = B \|v\|_{}"
VECTOR = ["v in R^d", "B >= 0"]
DISCOUNTED = ["0 < g < 1", "forall h: 0 <= r(h) <= R", "converges(sum(h = 0..oo) g^h*r(h))"]
PAIRS = [
    ("sup(p in [0, 1]) p*(1 - p) = 1/4", "sup(p in [0, 1]) p*(1 - p) = 1/3", []),
    ("sup(p in [0, 1]) (2*p + 1) = 3", "sup(p in [0, 1]) (2*p + 1) = 4", []),
    ("inf(x > 0) (2/x + x) = 2*sqrt(2)", "inf(x > 2) (2/x + x) = 2*sqrt(2)", []),
    ("sup(t in R) (b*t - t^2) = b^2/4", "sup(t >= 0) (b*t - t^2) = b^2/4", []),
    ("inf(s > 0) exp(n*s^2/2 - s*t) = exp(-t^2/(2*n))", "inf(s > 0) exp(n*s^2/2 - s*t) = exp(-t^2/n)", ["n, t > 0"]),
    (BALL.format(2, 2), BALL.format(2, 1), VECTOR),
    (BALL.format(1, r"\infty"), BALL.format(1, 2), VECTOR),
    (BALL.format(r"\infty", 1), BALL.format(r"\infty", 2), VECTOR),
    ("sum(h = 0..oo) g^h*r(h) <= R/(1 - g)", "sum(h = 0..oo) g^h*r(h) <= g*R/(1 - g)", DISCOUNTED),
    (
        "sum(h = 0..oo) g^h*r(h) = r(0) + g*sum(h = 1..oo) g^(h - 1)*r(h)",
        "sum(h = 0..oo) g^h*r(h) = r(0) + sum(h = 1..oo) g^(h - 1)*r(h)",
        [*DISCOUNTED, "converges(sum(h = 1..oo) g^(h - 1)*r(h))"],
    ),
]


@pytest.mark.parametrize(("true", "false", "given"), PAIRS)
def test_only_the_true_value_is_proved(true, false, given):
    assert ltsym.prove(true, given=given).status == "proved"
    assert ltsym.prove(false, given=given, timeout=1).status != "proved"


def test_a_count_is_not_set_to_a_root():
    assert ltsym.prove("inf(k >= 1) (k + 2/k) = 2*sqrt(2)", timeout=1).status == "undecided"


def test_a_supremum_runs_on_while_its_variable_is_used():
    assert ltsym.prove(r"\sup_{s \in \mathbb R} s t - s^2/2 = t^2/2").status == "proved"
