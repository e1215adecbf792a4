"""Rewriting formulas without proof: tidying, products, roots and antiderivatives."""
