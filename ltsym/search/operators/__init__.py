"""Proofs and counterexamples for steps that move expectations, suprema, sums and probabilities."""

from ltsym.search.operators.standing import prepare

__all__ = ["prepare"]
