"""LaTeX that survives GitHub, which reads a formula as Markdown first and then refuses some commands.

Every spelling here is also known to the MathJax and KaTeX of notebooks and editors.
"""

import re

# Markdown would drop the backslash before punctuation.
_SYMBOLS = {
    "{": r"\lbrace ",
    "}": r"\rbrace ",
    "|": r"\Vert ",
    ",": r"\thinspace ",
    ":": r"\mkern4mu ",
    ">": r"\mkern4mu ",
    ";": r"\mkern5mu ",
    "!": r"\negthinspace ",
    " ": r"\space ",
    "\\": r"\cr ",
}
# Inside \text no escape works everywhere, so a sign that TeX or Markdown would act on gives way to its wide twin.
_WIDE = {ord(sign): ord(sign) + 0xFEE0 for sign in "{}$%&#_\\*`~|<"}
_OPERATOR = re.compile(r"\\operatorname(\*?)\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\\?\w)")
_PHANTOM = re.compile(r"\\[hv]?phantom\s*(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\[A-Za-z]+|\S)")


def text(words: str) -> str:
    return rf"\text{{{words.translate(_WIDE)}}}".replace("](", "] (")


def formula(latex: str) -> str:
    """A backslash comes only before a letter, and nothing looks like a cell, a tag, a link or emphasis."""
    latex = _OPERATOR.sub(lambda found: rf"\mathop{{\mathrm{found[2]}}}" + ("" if found[1] else r"\nolimits "), latex)
    latex = re.sub(r"\\mbox\b", r"\\text", _PHANTOM.sub("{}", latex))
    latex = re.sub(r"\\([^A-Za-z])", lambda found: _SYMBOLS.get(found[1]) or text(found[1]), latex)
    latex = latex.replace("|", r"\vert ").replace("*", r"\ast ").replace("~", r"\space ").replace("](", "] (")
    return " ".join(re.sub(r"(?<![^\W_])_", " _ ", re.sub(r"<(?=\S)", "< ", latex)).split())
