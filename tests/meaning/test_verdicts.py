"""A seeded part of benchmarks/meaning.py: the product's verdicts against the oracle's."""

import pytest
from meaning.claims import LAWS
from meaning.judging import report, trial


@pytest.mark.parametrize("family", LAWS)
def test_no_verdict_contradicts_the_oracle(family):
    for index in range(3):
        answers = trial(0, index, 0.5, family, 0.4)
        assert not any(answer.fault for answer in answers), report(answers)
