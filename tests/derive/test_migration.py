"""Certificates that the last release of format version 1 wrote. Each is named for the verdict that it must have now."""

import json
import lzma
from pathlib import Path

import pytest

import ltsym
from ltsym.kernel.serial import loads
from ltsym.terms.definedness import asked, is_existence

STORED = json.loads(lzma.decompress((Path(__file__).parent / "version1.json.xz").read_bytes()))
UNSOUND = {
    "undecided-given-sup": "the step 'extreme_bounds' needs that sup(x ∈ A) x is finite",
    "undecided-regular-granted-to-the-reals": "the step 'extreme_bounds' needs that sup(x ∈ A) x is finite",
    "undecided-regular-class-is-finite": "the step 'evident' needs that sup(h ∈ H) 1/L(h) is finite",
    "undecided-every-law-has-all-moments": "the step 'evident' needs that E[X²] exists",
    "undecided-beyond-the-sample": "n + 1 ∈ 1..n",
}


@pytest.mark.parametrize("name", sorted(STORED))
def test_a_certificate_has_its_verdict_and_its_statement(name):
    assert json.loads(STORED[name])["version"] == 1
    old, verdict = loads(STORED[name]), ltsym.verify(STORED[name], timeout=300)
    assert verdict.status == name.split("-")[0]
    assert verdict.claim is old.claim and verdict.given[: len(old.given)] == old.given
    assert all(is_existence(h) or asked(h).op == "nonempty" for h in verdict.given[len(old.given) :])


@pytest.mark.parametrize(("name", "complaint"), UNSOUND.items())
def test_an_unsound_certificate_names_what_it_lacks(name, complaint):
    verdict = ltsym.verify(STORED[name])
    assert complaint in verdict.judgement.complaint and "does not replay" in verdict.render()


def test_a_migrated_certificate_is_in_version_2_and_states_its_grants():
    text = ltsym.verify(STORED["proved-chebyshev"]).derivation.to_json()
    again = ltsym.verify(text)
    assert json.loads(text)["version"] == 2 and again.status == "proved"
    assert {"E[X] exists", "E[(X − E[X])²] exists"} <= set(again.assumes)


def test_version_2_is_not_migrated():
    relabelled = json.dumps(json.loads(STORED["proved-markov"]) | {"version": 2})
    assert ltsym.verify(relabelled).status == "undecided"


@pytest.mark.parametrize("name", ["proved-markov", "proved-scalar-00"])
@pytest.mark.parametrize("rule", ["evident", "admit"])
def test_a_wrong_proof_of_a_true_claim_is_not_mended(name, rule):
    document = json.loads(STORED[name]) | {"steps": [[rule, [], [], ""]], "proof": 0}
    assert ltsym.verify(json.dumps(document)).status == "undecided"
