"""Proofs and counterexamples for steps that move expectations, suprema, sums and probabilities."""
