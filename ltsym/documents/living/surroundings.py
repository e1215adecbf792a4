"""What the text around a label says of its symbols, as far as a typed formula can honour it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from ltsym.documents.prose.hypotheses import read_prose
from ltsym.documents.prose.in_force import conventions_at
from ltsym.documents.prose.passages import Task
from ltsym.documents.prose.said import Reach
from ltsym.documents.prose.wording import DISPLAYED, letters_in, respelt
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate.compounds import sizes_as_letters
from ltsym.elaborate.conventions import COMPLEX, MATRIX, RESIDUE, SET, Conventions, Matter, Override
from ltsym.elaborate.reading import read
from ltsym.syntax.latex_in.grammar import Reader
from ltsym.syntax.latex_in.pieces import pieces_of
from ltsym.syntax.latex_in.statements import formula
from ltsym.syntax.latex_in.typed import to_tree
from ltsym.terms.errors import InputError
from ltsym.terms.scalars import has_operators
from ltsym.terms.sorts import NUMBER
from ltsym.terms.substitution import substitute
from ltsym.terms.tree import Term

_BARE_LOG = re.compile(r"\\(?:log(?![A-Za-z])|(?:mathrm|operatorname|text)\{log\})(?!\s*_)")


@dataclass(frozen=True)
class Surroundings:
    conventions: Conventions
    facts: tuple[Term, ...]  # about numbers
    values: dict[Term, Term]  # of the letters that surely stand for a formula
    natures: dict[str, str]  # the letters that are no plain real numbers
    doubts: tuple[str, ...]  # unread text that may bear on the letters

    def respelt(self, latex: str) -> str:
        """LaTeX that says, by the usual conventions, what this says by the author's."""
        conventions = self.conventions
        others = conventions.overridden(Override(Matter.LOG, "log", ""))
        if (base := conventions.meaning(Matter.LOG, "log")) and _BARE_LOG.search(latex):
            if not base.isdigit():
                raise InputError("the text leaves the base of log in doubt; write \\ln or \\log_2")
            latex = _BARE_LOG.sub(lambda _: f"\\log_{{{base}}}", latex)
        latex = respelt(latex, others)
        if not others.overrides:
            return latex
        term = formula(Reader(), pieces_of(latex))
        for override in others.overrides:
            signs = {"=": "=", "<": r"[<>]|\\[lg]e", "[": r"\[", "\\{": r"\\\{"}.get(override.subject, "")
            is_sign = override.matter in (Matter.RELATION, Matter.BRACKETS) and re.search(signs, latex)
            if is_sign or Conventions(frozenset([override])).applied(term) is not term:
                usual = override.matter.value.format(override.subject or "a letter")
                raise InputError(f"the text departs from the usual reading, by which {usual}")
        return latex


def surroundings(task: Task, formulas: Iterable[str]) -> Surroundings:
    letters = {name for latex in formulas for name in letters_in(latex)}
    conventions = conventions_at(task)
    said = read_prose(task, frozenset(), letters, conventions)
    natures = {
        **dict.fromkeys(said.draws.random, "random"),
        **dict.fromkeys(said.vectors, "a vector"),
        **dict.fromkeys(said.generic, "an unspecified constant"),
        **dict.fromkeys(said.matrices, "a matrix"),
        **{x: kind for kind in (COMPLEX, RESIDUE, SET, MATRIX) for x in conventions.subjects(Matter.VALUES, kind)},
    }
    natures = dict.fromkeys(letters, natures[""]) if "" in natures else natures
    facts = {fact: _typed(fact) for fact in said.facts}
    values, doubts = {}, [_quoted(doubt.text) for doubt in said.doubts if doubt.touches(letters)]
    for definition in said.definitions:
        x, value = _typed(definition.pattern), _typed(definition.value)
        later = [d for d in said.doubts[definition.doubts_before :] if d.reach is Reach.PINS]
        if x and value and x.op == "var" and definition.is_sure and not any(d.touches({x.name}) for d in later):
            values[x] = value
        elif not x or x.name in letters or x.op != "var":
            doubts.append("a definition")
    if None in facts.values():
        doubts.append("a hypothesis that is not about numbers")
    doubts += map(_quoted, filter(None, [said.unasserted or said.doubted, said.required]))
    own = {name: kind for name, kind in natures.items() if name in letters}
    return Surroundings(conventions, tuple(filter(None, facts.values())), values, own, tuple(doubts))


def _quoted(prose: str) -> str:
    return '"{}"'.format(re.sub(f"[{OPEN}{CLOSE}]", "$", prose.replace(DISPLAYED, ""))[:200])


def _typed(term: Term) -> Term | None:
    """With the names that a typed formula has, if it is about numbers alone."""
    with suppress(InputError):
        found = read(to_tree(term))
        return found if is_on_numbers(found) else None
    return None


def is_on_numbers(fact: Term) -> bool:
    """The size of a class counts as one."""
    plain = substitute(fact, sizes_as_letters(fact))
    return not has_operators(plain) and all(x.sort == NUMBER for x in plain.free)
