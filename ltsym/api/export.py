"""Results and formulas as LaTeX."""

from typing import Any

from ltsym.api.labels import claim_at, is_reference
from ltsym.elaborate.reading import read_together
from ltsym.render.notation import in_latex
from ltsym.render.result import Result
from ltsym.settings import settings
from ltsym.terms.errors import InputError


def latex(result: Any, *, standalone: bool = False, detail: bool = False) -> str:
    r"""A result as a fragment that is ready to paste, or as a whole document; a formula as bare mathematics.

    >>> print(latex("sqrt(a/n)"))
    \sqrt{\frac{a}{n}}
    """
    if isinstance(result, Result):
        return result.render("latex", standalone=standalone, detail=detail)
    if standalone:
        raise InputError("only a result can be standalone, not a bare formula")
    formula = claim_at(result).claim if is_reference(result) else result
    return in_latex(read_together([formula])[0], settings().notation)
