"""The formula tree, substitution and definedness. Standard library only."""

from ltsym.theories import load

load("signature")  # before any term is built
