"""Tokens to pieces: looks are dropped, commands get their arguments, and brackets are paired."""

import re
import unicodedata
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

from ltsym.syntax.latex_in import vocabulary as tex
from ltsym.syntax.latex_in.looks import pass_over, pass_over_options, with_prefix_fractions
from ltsym.syntax.latex_in.numerals import BRACED, TIGHT, first_number
from ltsym.syntax.latex_in.tokens import UNREADABLE, Stream, Token, Unreadable, join, placed, text_of, tokenize
from ltsym.syntax.tokens import MAX_LENGTH

MAX_NESTING, MAX_DIGITS = 40, 400
TEXT, REASON, BLOCK = "\\text", "\\tag", "\\begin"
_SANS_T = re.compile(r"[{ ]*\\(?:math|text)?sf[{ ]*T[} ]*")  # above a symbol, it is never a power
DOUBTFUL = "\\doubtful"  # digits with no one value; its words are the digits as typed


@dataclass(frozen=True, slots=True)
class Piece:
    """A sign, a number, a command with its arguments, or a pair of brackets with what they hold."""

    text: str
    parts: tuple[tuple["Piece", ...], ...] = ()
    closing: str = ""  # of brackets
    words: str = ""  # of \text and \tag, as source; of \mathrm, its letters; of \begin, the environment's name
    token: Token = field(default=Token(""), compare=False)

    @property
    def inside(self) -> tuple["Piece", ...]:
        return self.parts[0] if self.parts else ()  # a bracket may be left open

    @property
    def is_stray(self) -> bool:
        """Whether it is a bracket with no partner."""
        return not self.closing and (self.text in tex.BRACKETS or self.text in _CLOSINGS)


Pieces = tuple[Piece, ...]
_CLOSINGS = frozenset(tex.BRACKETS.values())


@lru_cache(maxsize=4096)
def pieces_of(latex: str) -> Pieces:
    if len(latex) > MAX_LENGTH:
        raise Unreadable(f"it is longer than the limit of {MAX_LENGTH:,} characters")
    pieces = nest(tokenize(latex))
    if UNREADABLE in latex:
        reasons = re.findall(r"\\unreadable\{([^{}]*)\}", latex)
        raise Unreadable(reasons[0] if reasons else "a part of it could not be read")
    return pieces


def nest(tokens: list[Token], depth: int = 0, *, in_list: bool = False) -> Pieces:
    if depth > MAX_NESTING:
        raise Unreadable(f"it is nested more than {MAX_NESTING} deep")
    tokens = tokens if depth else with_prefix_fractions(_typed_out(tokens))
    return _paired(_merged(list(_flat(Stream(tokens), depth)), in_list=in_list))


def spell(pieces: Iterable[Piece]) -> str:
    """Plain LaTeX that gives these pieces again."""
    parts: list[str] = []
    for piece in pieces:
        parts += (["\\cdot"] if parts and parts[-1][-1].isdigit() and piece.text[0].isdigit() else []) + [_spelt(piece)]
    return join(parts)


def _spelt(piece: Piece) -> str:
    if piece.closing:
        return join([piece.text, spell(piece.inside), piece.closing])
    if piece.text == BLOCK:
        return f"\\begin{{{piece.words}}}{spell(piece.inside)}\\end{{{piece.words}}}"
    if piece.words:
        return f"{piece.text}{{{piece.words}}}"
    if piece.text == "\\sqrt" and len(piece.parts) == 2:
        return f"\\sqrt[{spell(piece.parts[1])}]{{{spell(piece.inside)}}}"
    return piece.text + "".join(f"{{{spell(part)}}}" for part in piece.parts)


def split(pieces: Sequence[Piece], separators: Container[str]) -> list[Pieces]:
    parts: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.text in separators:
            parts.append([])
        else:
            parts[-1].append(piece)
    return [tuple(part) for part in parts]


def walk(pieces: Iterable[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        yield piece
        for part in piece.parts:
            yield from walk(part)


def _typed_out(tokens: list[Token]) -> list[Token]:
    """Raised, lowered and italic characters, as word processors give them, in plain LaTeX."""
    if all(token.text.isascii() for token in tokens):
        return tokens
    plain: list[Token] = []
    for style, run in groupby(tokens, lambda token: _style(token.text)):
        held = list(run)
        texts = [unicodedata.normalize("NFKC", token.text) if style else token.text for token in held]
        held = [token._replace(text=text) for token, text in zip(held, texts, strict=True)]
        plain += [held[0]._replace(text=style), Token("{"), *held, Token("}")] if style in ("^", "_") else held
    return plain


def _style(text: str) -> str:
    if len(text) > 1 or text.isascii() or text in tex.SYNONYMS:
        return ""
    if re.match("MATHEMATICAL ITALIC|PLANCK CONSTANT$", unicodedata.name(text, "")):
        return "italic"
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(text).partition(" ")[0], "")


def _flat(stream: Stream, depth: int) -> Iterator[Piece]:
    """Pieces whose brackets are still single."""
    previous = ""
    while stream:
        token = stream.pop()
        text = tex.SYNONYMS.get(token.text, token.text)
        if text[0] == "%":
            continue
        if text in tex.INVISIBLE:
            pass_over(text, stream)
            continue
        if text == "{":
            stream.push([token])
            found = _braced(stream.argument(), stream, token, previous, depth)
        elif text == "," and previous.isdigit() and (stream.ahead() == "\\!" or stream.ahead().isdigit()):
            found = [Piece(TIGHT, token=token)]
        elif text in tex.SIZES:
            found = _sized(text, stream, token)
        else:
            found = _command(text, stream, token, depth)
        previous = found[-1].text if found else previous
        yield from found


def _braced(inside: list[Token], stream: Stream, token: Token, previous: str, depth: int) -> list[Piece]:
    """Braces are invisible, except around a function's argument."""
    if depth > MAX_NESTING:
        raise Unreadable(f"it is nested more than {MAX_NESTING} deep")
    found = list(_flat(Stream(inside), depth + 1))
    if [piece.text for piece in found] == [","] and previous.isdigit():
        return [Piece(BRACED, token=token)]
    whole = _paired(_merged(found, in_list=True))
    stream.skip_space()
    is_sum = any(piece.text in "+-" for piece in whole[1:])
    if is_sum and stream.ahead() == "^":
        return [Piece("{", token=token)]  # it prints as a + b^2, but (a + b)^2 may be meant
    is_an_argument = previous in tex.FUNCTIONS and len(whole) > 1 and not whole[0].closing
    if is_an_argument or tex.is_unknown(previous) and any(piece.text in (*tex.RELATIONS, ",") for piece in whole):
        return [Piece("(", (whole,), ")", token=token)]
    return found


def _sized(size: str, stream: Stream, token: Token) -> list[Piece]:
    stream.skip_space()
    if not stream or stream.take("."):
        return []
    sign = tex.SYNONYMS.get(stream.ahead(), stream.ahead())
    opens, closes = size.endswith(("left", "l")), size.endswith(("right", "r"))
    opening = {"<": "\\langle", ">": "\\langle", **tex.BARS}.get(sign)
    if opening is None or not (opens or closes):
        return []
    stream.pop()
    return [Piece(opening if opens else tex.BRACKETS[opening], token=token)]


def _command(text: str, stream: Stream, token: Token, depth: int) -> list[Piece]:
    def argument() -> Pieces:
        tokens = stream.argument()
        command = tex.SYNONYMS.get(tokens[0].text, tokens[0].text) if len(tokens) == 1 else ""
        for _ in range(tex.ARITY.get(command, command == TEXT) if command[:1] == "\\" else 0):  # as in x^\frac12
            tokens += [Token("{"), *stream.argument(), Token("}")]
        if text == "^" and _SANS_T.fullmatch(text_of(tokens)):
            return (Piece("\\top", token=tokens[0]),)
        is_power = text == "^" and not any(each.text[-1].isalpha() for each in tokens)
        return nest(tokens, depth + 1, in_list=not is_power and text not in ("\\frac", "\\sqrt", "\\binom"))

    if text == UNREADABLE:
        return [Piece(text, words=text_of(stream.argument()) if stream.ahead() == "{" else "", token=token)]
    if text == "\\\\" and stream.ahead() == "*":
        stream.pop()
    pass_over_options(text, stream)
    if text in tex.SWITCHES:
        stream.push([Token("{"), *[stream.pop() for _ in range(len(stream))], Token("}")])
        text = tex.SWITCHES[text]
    if text == DOUBTFUL:
        return [Piece(text, words=stream.name(), token=token)]
    if text in (TEXT, REASON, "\\mathrm", "\\intertext", "\\shortintertext"):
        stream.take("*")
        return ([Piece("\\\\", token=token)] if "intertext" in text else []) + _words(
            text, stream.argument(), token, depth
        )
    if text in ("\\overset", "\\stackrel", "\\underset"):
        note = stream.argument()
        is_brace = stream.ahead(1) in ("\\underbrace", "\\overbrace")  # then the note only names it
        return list(argument()) if is_brace else _annotated(text, note, argument())
    if text in ("\\underbrace", "\\overbrace"):
        held = list(argument())
        if stream.take("_") or stream.take("^"):
            stream.argument()
        is_a_sum = len(split(held[1:], "+-")) > 1 and held[0].text not in "+-"  # after a sign it goes on with one
        return [Piece("(", (tuple(held),), ")", token=token)] if is_a_sum else held
    if text in (BLOCK, "\\end"):
        return _environment(text, stream, token, depth)
    degree = stream.option() if text == "\\sqrt" else None
    parts = tuple(argument() for _ in range(tex.ARITY.get(text, 0)))
    return [Piece(text, parts + ((nest(degree, depth + 1),) if degree else ()), token=token)]


def _words(command: str, tokens: list[Token], token: Token, depth: int) -> list[Piece]:
    """Upright letters are a name; anything else in \\text is prose."""
    source = text_of(_without_looks(tokens))
    if command == TEXT and (bold := re.fullmatch(r"\{?\\(?:bf ?|bfseries ?|textbf\{)([A-Za-z])\}?", source)):
        return [Piece("\\mathbf", ((Piece(bold[1]),),), token=token)]
    if command == TEXT and (held := re.fullmatch(r"\$(\\[A-Za-z]+|[A-Za-z])\$", source)):
        is_bold = tokens[0].text == "\\boldmath"
        return list(nest(placed(("\\mathbf" if is_bold else "") + f"{{{held[1]}}}", token), depth + 1))
    if command == TEXT and (held := re.fullmatch(r"\s*(if\s*)?\$([^$]+)\$\s*", source)):
        return [*[Piece(TEXT, words="if ", token=token)] * bool(held[1]), *nest(placed(held[2], token), depth + 1)]
    if command == TEXT and tokens and tokens[0].text == "\\rm":
        source = source.removeprefix("\\rm").removeprefix(" ")
    if command == "\\mathrm":
        source = re.sub(r"\\(?:text[a-z]*|rm)\b|[{} ]|\\ ", "", source)
    if command in (TEXT, "\\mathrm") and re.fullmatch(r"[A-Za-z]+(-[A-Za-z]+)*", source):
        if "\\" + source in tex.OPERATORS:
            return [Piece(tex.SYNONYMS.get("\\" + source, "\\" + source), token=token)]
        if len(source) == 1:
            return [Piece(source, token=token)]
        return [Piece(command, words=source, token=token)]
    if command == "\\mathrm":
        return list(nest(tokens, depth + 1))
    if source.strip() in ("", ".", ",", ";"):
        return [Piece(source.strip(), token=token)] if source.strip() else []
    return [Piece(TEXT if command == TEXT else REASON, words=source, token=token)]


def _without_looks(tokens: list[Token]) -> Iterator[Token]:
    stream = Stream(tokens)
    while stream:
        if (token := stream.pop()).text not in tex.INVISIBLE or token.text.strip() in ("", "~", "\\"):
            yield token
        elif tex.INVISIBLE[token.text] and token.text != "\\footnote":
            pass_over(token.text, stream)


def _annotated(command: str, note: list[Token], base: Pieces) -> list[Piece]:
    """A reason set over a relation, or limits under an operator."""
    if len(base) != 1 or base[0].text not in tex.RELATIONS:
        mark = Piece("_" if command == "\\underset" else "^", (nest(note, 1, in_list=True),))
        first = base[0] if base else Piece("")
        is_named = first.text in ("E", "P", "\\mathrm") or first.text in tex.FONTS and spell(first.inside) in ("E", "P")
        if first.text in tex.OPERATORS or is_named and all(piece.text in "_^" for piece in base[1:]):
            return [*base, mark]
        if any(piece.text in tex.RELATIONS for piece in base):
            return [Piece(UNREADABLE, words=f"{command} holds a relation"), *base]
        return [Piece(command, (mark.inside, base))]
    words = re.sub(r"\\(text|math)[a-z]*|\\(rm|tiny|mbox)|[{}$ .]", "", text_of(note))
    if words.lower() in ("def", "\\delta", "\\triangle", "\\vartriangle"):
        return [Piece(tex.DEFINES, token=base[0].token)]
    if words in ("?", "!", "set", "d", "D", "law", "as", "P", "p", "whp"):
        return [Piece("\\questeq", token=base[0].token)]
    return [base[0], Piece(REASON, words=text_of(note) or " ", token=base[0].token)]


def _environment(command: str, stream: Stream, token: Token, depth: int) -> list[Piece]:
    name = stream.name()
    if (count := tex.LAYOUTS.get(name.rstrip("*"))) is not None:
        if command == BLOCK:
            pass_over_options(name.rstrip("*"), stream)
        for _ in range(count if command == BLOCK else 0):
            stream.argument()
        return []
    inside: list[Token] = []
    level = 1
    while command == BLOCK and stream:
        inside.append(stream.pop())
        level += (inside[-1].text == BLOCK) - (inside[-1].text == "\\end")
        if level == 0:
            stream.argument()
            return [Piece(BLOCK, (nest(inside[:-1], depth + 1, in_list=True),), words=name, token=token)]
    raise Unreadable(f"the environment {name} is not balanced")


_PAIRS = {":=": tex.DEFINES, "=:": tex.DEFINES, "\\not=": "\\ne", "\\not\\in": "\\notin", "<=": "\\le", ">=": "\\ge"}
_NUMERALS = frozenset([*"0123456789.", BRACED, TIGHT])


def _merged(pieces: list[Piece], *, in_list: bool = False) -> list[Piece]:
    """Numbers, and signs that are typed as several characters, made one piece each."""
    merged: list[Piece] = []
    at = brackets = 0
    while at < len(pieces):
        first, end = pieces[at], at + 1
        if first.text in (BRACED, TIGHT):
            first = Piece(",", token=first.token)
        elif first.text in _NUMERALS:
            while end < len(pieces) and pieces[end].text in _NUMERALS:
                end += 1
            if end - at > MAX_DIGITS:
                raise Unreadable(f"a number has more than {MAX_DIGITS} digits")
            signs = [piece.text for piece in pieces[at:end]]
            if repeating := _repeating(signs, pieces[end : end + 1]):
                merged.append(replace(repeating, token=first.token))
                at = end + 1
                continue
            goes_on = [piece.text for piece in pieces[end : end + 2]] == [",", "\\dots"]
            is_listed = in_list or brackets > 0 or goes_on or bool(merged) and merged[-1].text == ","
            length, text = (3, "\\dots") if signs[:3] == ["."] * 3 else first_number(signs, in_list=is_listed)
            typed = "".join(sign if len(sign) == 1 else "," for sign in signs[:length])
            first, end = Piece(text or DOUBTFUL, words="" if text else typed, token=first.token), at + length
        elif end < len(pieces) and (pair := _PAIRS.get(first.text + pieces[end].text)):
            first, end = Piece(pair, token=first.token), end + 1
        elif first.is_stray:
            brackets += 1 if first.text in tex.BRACKETS else -1
        merged.append(first)
        at = end
    return merged


def _repeating(signs: list[str], after: Sequence[Piece]) -> Piece | None:
    """The fraction for a decimal whose last digits have a bar or a dot."""
    period = "".join(spell(piece.inside) for piece in after if piece.text in ("\\bar", "\\dot") and piece.parts)
    if not period.isdigit() or not (found := re.fullmatch(r"(\d+)\.(\d*)", "".join(signs))):
        return None
    value = (int(found[1] + found[2]) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(found[2])
    return Piece("\\frac", ((Piece(str(value.numerator)),), (Piece(str(value.denominator)),)))


def _paired(pieces: list[Piece]) -> Pieces:
    """Pair the brackets. One with no partner stays as it is, and no formula that holds it can be read."""
    stack: list[list[Piece]] = [[]]
    for piece in pieces:
        # Inside brackets, half of an absolute value is a plain bar, as in E[\left. X \right| Y].
        if piece.text == "\\rvert" and len(stack) > 1 and stack[-1][0].text != "\\lvert":
            piece = Piece("|", token=piece.token)
        elif len(stack) > 2 and stack[-1][0].text == "\\lvert" and piece.text in ("]", ")", "\\}"):
            bar, *rest = stack.pop()
            stack[-1] += [Piece("|", token=bar.token), *rest]
        if piece.is_stray and piece.text in tex.BRACKETS:
            stack.append([piece])
        elif piece.is_stray and len(stack) > 1 and _closes(stack[-1][0].text, piece.text):
            opening, *inside = stack.pop()
            inside = [part for part in inside if part.text not in ("&", "\\\\", "\\quad", REASON)]
            stack[-1].append(_enclosed(opening, _barred(inside), piece.text))
        else:
            stack[-1].append(piece)
        if len(stack) > MAX_NESTING:
            raise Unreadable(f"it is nested more than {MAX_NESTING} deep")
    return _barred([piece for level in stack for piece in level])


def _enclosed(opening: Piece, inside: Pieces, closing: str) -> Piece:
    """`||x||` is a norm."""
    if opening.text == "\\lvert" and len(inside) == 1 and inside[0].text == opening.text and inside[0].closing:
        return Piece("\\lVert", inside[0].parts, "\\rVert", token=opening.token)
    return Piece(opening.text, (inside,), closing, token=opening.token)


def _closes(opening: str, closing: str) -> bool:
    return tex.BRACKETS[opening] == closing or opening + closing in ("(]", "[)")


def _barred(pieces: list[Piece]) -> Pieces:
    """Pair plain bars: one closes if it follows an operand while another is open."""
    stack: list[list[Piece]] = [[]]
    for piece in pieces:
        if piece.text in tex.BARS and len(stack) > 1 and stack[-1][0].text == piece.text and _ends_operand(stack[-1]):
            opening, *inside = stack.pop()
            bar = Piece(tex.BARS[opening.text], token=opening.token)
            stack[-1].append(_enclosed(bar, tuple(inside), tex.BRACKETS[bar.text]))
        elif piece.text in tex.BARS and len(stack) < MAX_NESTING:
            stack.append([piece])
        else:
            if piece.text in tex.RELATIONS or piece.text == "\\\\":  # no bar reaches across these
                stack = [[held for level in stack for held in level]] if len(stack) > 1 else stack
            stack[-1].append(piece)
    return tuple(piece for level in stack for piece in level)


def _ends_operand(level: list[Piece]) -> bool:
    return len(level) > 1 and level[-1].text not in tex.INFIX | tex.OPERATORS
