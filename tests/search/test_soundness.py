import random

import pytest
from search import oracle

SEEDS = [c for c in oracle.cases("known") if c["truth"] and c["topic"] in ("elementary", "mgf", "identity", "minmax")]


@pytest.mark.parametrize("seed", range(2))
def test_no_verdict_on_a_mutated_claim_is_contradicted_by_mpmath(seed):
    rng = random.Random(seed)
    outcomes = [oracle.audit(*oracle.mutated(rng.choice(SEEDS), rng), rng, rounds=20) for _ in range(20)]
    assert {"proved", "refuted"} <= set(outcomes)
    assert "not replayed" not in outcomes


def test_the_oracle_sees_a_false_claim():
    points = list(oracle.points("log(1+x) <= x - x**2", ["x >= 0"], random.Random(0)))
    assert any(point["x"] > 0.1 and not oracle.holds("log(1+x) <= x - x**2", point) for point in points)
