"""A document as the source of formulas: its labels, what they state, and the style that results should take."""
