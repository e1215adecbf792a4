"""A display's rows and columns to chains of relations, and the remarks set beside them."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ltsym.documents.reading.outline import CLOSE, OPEN, prose_of
from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.atoms import letter
from ltsym.syntax.latex_in.pieces import REASON, TEXT, Piece, Pieces, spell, split, walk
from ltsym.syntax.latex_in.tokens import tokenize

_ROW = Piece("\\\\")  # left inside a side where a new row may or may not go on with it, so that the side is not read
_JOINING = ("+", "-", "\\cdot", "/", "\\pm", "*")
_PUNCTUATION = (",", ".", ";")
_REMARK = re.compile(
    r"\s*(?:[(\[,.]|(?:for|if|and|or|where|when|whenever|with|since|by|as|because|so|then|hence|provided|using|from|in|"
    r"on|a\.s|w\.p|w\.h\.p|s\.t|i\.e|almost|otherwise|which|thus)\b)",
    re.IGNORECASE,
)
_PHRASE = re.compile(r"(?=.*[aeiou].*[aeiou].*[aeiou])[A-Za-z'-]{10,}")
_ABBREVIATED = re.compile(r"[A-Z][A-Za-z.]{2,}|[espt]\.\d?|h\.p\.?")  # what is left of Q.E.D., a.s. or w.h.p.
_NEXT_CLAIM = re.compile(r"[\s,;]*(?:and|so|hence|thus|then|while|and so|i\.e\.)?[\s,]*")


@dataclass
class Chain:
    sides: list[list[Piece]] = field(default_factory=lambda: [[]])
    relations: list[Piece] = field(default_factory=list)
    arrow: str = ""  # that joins it to the chain before it

    def extend(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            if _is_dots(self.sides[-1]) and piece.text in [relation.text for relation in self.relations[-1:]]:
                self.relations[-1], self.sides[-1] = piece, []  # one step for all that a ≤ ⋯ ≤ b leaves out
            elif piece.text in tex.RELATIONS:
                self.relations.append(piece)
                self.sides.append([])
            else:
                self.sides[-1].append(piece)

    @property
    def latex(self) -> str:
        signs = [[], *[[relation] for relation in self.relations]]
        return spell(piece for sign, side in zip(signs, self.sides, strict=True) for piece in (*sign, *side))


@dataclass
class Display:
    chains: list[Chain] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # as prose
    ends_sentence: bool = False


def read_display(pieces: Pieces) -> Display:
    display = Display(remarks=[_prose([piece]) for piece in pieces if piece.text == REASON])
    pieces = tuple(piece for piece in pieces if piece.text != REASON)
    current: Chain | None = None
    rows = [(row, *_first_formula(row)) for row in split(pieces, ["\\\\"])]
    for (row, formula, rest), (_, following, _) in pairwise([*rows, ((), [], ())]):
        if _is_dots(formula) and following and following[0].text in tex.RELATIONS:
            # It stands for steps that are left out, which the next relation sums up unless they may be inequalities.
            is_summed_up = following[0].text != "=" or current and all(sign.text == "=" for sign in current.relations)
            current = current if is_summed_up else None
            continue
        if formula:
            if current is None or not _goes_on(current, formula, row):
                display.chains.append(current := Chain(arrow=_arrow(row[:3])))
                current.sides[0] += _leftover(display.chains[-2:-1])
            current.extend(formula)
        if _beside(display, rest) or formula and [p.text for p in rest[:1]] == [";"]:
            current = None  # a later row could go on from either column
    ending = [piece.text for piece in pieces if piece.text not in ("&", "\\\\", "\\quad")]
    display.ends_sentence = ending[-1:] == ["."]
    return display


def _is_dots(pieces: list[Piece]) -> bool:
    return [piece.text for piece in pieces] == ["\\dots"]


def _arrow(pieces: Pieces) -> str:
    return next((piece.text for piece in pieces if piece.text in tex.CONNECTIVES), "")


def _leftover(previous: list[Chain]) -> list[Piece]:
    """A row with no relation may be the start of the next row's left side."""
    return [_ROW] if previous and not previous[0].relations else []


def _goes_on(chain: Chain, formula: list[Piece], row: Pieces) -> bool:
    """Whether a row goes on with the chain above it. Where that is a guess, the side is marked."""
    last, first = chain.sides[-1][-1:], formula[0].text
    if _arrow(row[:3]):
        return False
    if first in tex.RELATIONS or not last or last[0].text in _JOINING:
        if first in _JOINING and last and last[0].text == first or not last and chain.relations[-1:] == formula[:1]:
            formula.pop(0)  # some authors repeat the sign after a break
        return True
    has_relation = any(piece.text in tex.RELATIONS for piece in formula)
    if first in _JOINING and (first != "-" or not has_relation or not chain.relations):
        return True
    if not has_relation or first == "-" and "&" not in [piece.text for piece in row[1:]]:
        chain.sides[-1].append(_ROW)
        return True
    return False


def _first_formula(row: Pieces) -> tuple[list[Piece], Pieces]:
    """The formula that a row starts with, and what stands beside it."""
    formula: list[Piece] = []
    for at, piece in enumerate(row):
        text = piece.text
        is_complete = bool(formula) and formula[-1].text not in (*_JOINING, *tex.RELATIONS)
        if text in ("&", "\\quad"):
            following = next((p for p in row[at:] if p.text not in ("&", "\\quad")), _ROW)
            has_relation = any(p.text in tex.RELATIONS for p in formula)
            if is_complete and following.text not in (*_JOINING, *tex.RELATIONS, *_PUNCTUATION, _ROW.text):
                if _is_aside(row[at:]) and (has_relation or text == "\\quad" or formula[0].text in _JOINING):
                    return formula, row[at:]
                if has_relation:
                    formula.append(piece)
        elif text in tex.CONNECTIVES and not formula:
            continue
        elif text == "." and _multiplies(formula, row[at + 1 :]):
            formula.append(replace(piece, text="\\cdot"))
        elif text == "." and len(formula) == 1 and formula[0].text.isdigit():
            formula.append(piece)  # it may number the formula or multiply it, so that side is not read
        elif text in (*_PUNCTUATION, *tex.CONNECTIVES, "\\forall", "\\exists") or _is_remark(piece):
            return formula, row[at:]
        else:
            formula.append(piece)
    return formula, ()


def _multiplies(before: list[Piece], after: Pieces) -> bool:
    """Whether a full stop stands between two factors of the last side."""
    if not before or not after or _is_aside(after) or _ABBREVIATED.fullmatch("".join(piece.text for piece in after)):
        return False
    return after[0].text.isalnum() or after[0].text in (*tex.LETTERS, "\\frac", "\\sqrt", "(")


def _is_remark(piece: Piece) -> bool:
    if piece.text == "(" and piece.closing and piece.inside:
        return piece.inside[0].text in ("\\because", "\\forall") or _is_remark(piece.inside[0])
    return piece.text == TEXT and bool(_REMARK.match(piece.words))


def _is_aside(pieces: Pieces) -> bool:
    """Whether what follows a gap is words, a label or another relation, and so no factor of what came before."""
    held = [piece for piece in pieces if piece.text not in ("&", "\\quad", *_PUNCTUATION)]
    is_label = len(held) == 1 and held[0].text == "(" and len(held[0].parts) == 1 and len(held[0].inside) <= 3
    is_label = is_label and not any(piece.text in _JOINING[:4] for piece in held[0].inside)
    signs = (
        TEXT,
        "\\forall",
        "\\eqref",
        "\\ref",
        "\\square",
        "\\blacksquare",
        "\\Box",
        *tex.RELATIONS,
        *tex.CONNECTIVES,
    )
    outermost = held[0].inside if len(held) == 1 and held[0].text == "(" and held[0].closing else held
    letters = "".join(p.words or p.text for p in outermost)  # of words that were typed as mathematics
    is_label = is_label or bool(_PHRASE.fullmatch(letters))
    return is_label or any(p.text in signs for p in outermost) or any(p.text == TEXT for p in walk(held))


def _beside(display: Display, pieces: Pieces) -> bool:
    """Take in what stands beside a formula: further claims, then a remark. Whether there was a further claim."""
    count = len(display.chains)
    while pieces:
        gap = next((k for k, piece in enumerate(pieces) if not _is_gap(piece)), len(pieces))
        formula, rest = _first_formula(pieces[gap:])
        chain = Chain(arrow=_arrow(pieces[:gap]))
        chain.extend(formula)
        if not chain.relations or not chain.arrow and _is_range(chain):
            if remark := _prose(pieces[gap:]):
                display.remarks.append(remark)
            break
        display.chains.append(chain)
        pieces = rest
    return len(display.chains) > count


def _is_gap(piece: Piece) -> bool:
    joins = piece.text == TEXT and bool(_NEXT_CLAIM.fullmatch(piece.words))
    return joins or piece.text in ("&", "\\quad", *_PUNCTUATION, *tex.CONNECTIVES)


def _is_range(chain: Chain) -> bool:
    """Whether a relation beside a formula says where it holds: t > 0, i = 1, ..., n."""
    is_short = all(len(side) <= 3 for side in chain.sides)
    return is_short and any(len(side) == 1 and letter(side[0]) for side in chain.sides)


def _prose(pieces: Pieces | list[Piece]) -> str:
    words: list[str] = []
    formula: list[Piece] = []
    for piece in [*pieces, Piece("&")]:
        spoken = {"\\forall": "for all", "\\exists": "for some", "\\because": "since", "&": "", "\\quad": "", ":": ":"}
        is_bracketed = piece.text == "(" and piece.closing and not formula and (_is_remark(piece) or len(pieces) == 1)
        if piece.text not in (TEXT, REASON, *spoken) and not is_bracketed:
            formula.append(piece)
            continue
        while formula and formula[-1].text in _PUNCTUATION:
            formula.pop()
        if formula:
            words.append(OPEN + spell(formula) + CLOSE)
        words.append(_prose(piece.inside) if is_bracketed else spoken.get(piece.text, prose_of(tokenize(piece.words))))
        formula = []
    return " ".join(filter(None, words))
