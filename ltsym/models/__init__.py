"""Values that guide a search: floating point, balls, sampled points and small finite models."""
