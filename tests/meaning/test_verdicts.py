"""A seeded part of benchmarks/meaning.py: the product's verdicts against the oracle's."""

import pytest
from meaning.claims import LAWS
from meaning.judging import report, trial

import ltsym


@pytest.mark.parametrize("family", LAWS)
def test_no_verdict_contradicts_the_oracle(family):
    for index in range(3):
        answers = trial(0, index, 0.5, family, 0.4)
        assert not any(answer.fault for answer in answers), report(answers)


def test_a_given_for_all_x_does_not_make_its_terms_defined_everywhere():
    given = ["a: R -> R", "forall x in R: a(x) <= log(x)"]
    assert ltsym.prove("y >= 0", given=given).status != "proved"
    assert ltsym.prove("a(y) <= y - 1", given=[*given, "y > 0"]).status == "proved"
