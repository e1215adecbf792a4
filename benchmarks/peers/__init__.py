"""SymPy, Z3 and cvc5 on the claims of benchmarks/cases, for proving.py."""
