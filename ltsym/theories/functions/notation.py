"""Each function in LaTeX, in text and in SymPy."""

from ltsym.spellings import SPELLINGS, Spelling

SPELLINGS.update(
    cosh=Spelling(r"\cosh", sympy="cosh", is_command=True, written_out="exp"),
    sinh=Spelling(r"\sinh", sympy="sinh", is_command=True, written_out="exp"),
    tanh=Spelling(r"\tanh", sympy="tanh", is_command=True),
    lambertw=Spelling("W_{0}", "LambertW", "W₀", ("LambertW", "W", "W_0"), "LambertW"),
    lambertw_lower=Spelling("W_{-1}", "", "W₋₁", ("W_-1",), "LambertW", (-1,)),
)
