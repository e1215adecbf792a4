"""The formula tree, substitution and definedness. Standard library only."""
