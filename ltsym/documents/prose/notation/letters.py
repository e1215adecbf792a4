"""What a sentence says that a letter is: a variable, indexed above, complex, a set, random."""

import re
from collections.abc import Iterator

from ltsym.documents.prose import wording as words
from ltsym.documents.prose.notation.phrases import (
    ANY,
    BE,
    IS,
    LETTER,
    LIST,
    POINT,
    SCRIPTS,
    WITHIN,
    described,
    first_letter,
    letters_named,
    math,
    sets_in,
    subjects_in,
)
from ltsym.documents.reading.outline import CLOSE, OPEN
from ltsym.elaborate import conventions as table
from ltsym.elaborate.conventions import USUAL, Matter, Override, is_capital

_AS_A_CONSTANT = re.compile(
    r"(?:^|\b(?:since|because|as|by|of|to|than|that|using|and|or|is|base|factor|constant|number|with|at|most|least"
    r"|from|in|between|about|times|have|so|then|but|gives|get|exceeds?|below|above)[ -]|\( ?|\W, )$"
)
_AS_A_QUANTITY = re.compile(
    r"\b(?:error|rate|probability|fraction|proportion|bias|prior|risk|loss|accuracy|tolerance)"
    r"(?: of [a-z ]+)? (?:is|of) $"
)
_THE_CONSTANT = re.compile(r"euler|napier|base of (?:the )?natural|circumference|2\.7|3\.14|irrational|transcendental")
_VALUE = {"e": 2.718281828, "pi": 3.141592654}


def constants(text: str) -> Iterator[Override]:
    for found in re.finditer(math(f"({WITHIN}*)"), text):
        latex, before, after = found[1], text[: found.start()], text[found.end() :]
        for name, sign in (("e", "e"), ("pi", r"\\pi")):
            number = r"(?:-?[\d./]+|\\frac\{\d+\}\{\d+\})"
            alone = rf"(?:{number}(?:<|\\le ?))?(?:{LETTER},)*{sign}(?:,{LETTER})*"
            if _is_constrained(sign, latex, before):
                yield Override(Matter.CONSTANT, name, table.VARIABLE)
            if not (
                own := re.fullmatch(
                    rf"{alone}(?:(?P<sign>[<>=:]|\\(?:[lg]e|in|sim|coloneqq|to)(?![a-z]))(?P<rest>.*))?", latex
                )
            ):
                continue
            if _THE_CONSTANT.search(text) or re.match(r"\\(?:sum|lim)|\\exp\(1\)", own["rest"] or ""):
                if not own["sign"] and re.match(BE, after):
                    yield Override(Matter.CONSTANT, name, USUAL)
                continue
            is_introduced = re.search(
                r"\b(?:let|fix|denote\w*(?: [a-z]+)* by|write|for(?: [a-z]+)?|suppose|assume|if|where)(?: that)? $",
                before,
            )
            is_introduced = is_introduced or re.match(rf"{BE}(?<!is)|{BE} (?:the|an?|its|our)\b", after)
            is_related = own["sign"] in ("=", ":", "\\in", "\\sim", "\\coloneqq") or _is_false_of(
                _VALUE[name], sign, latex
            )
            if (
                is_introduced
                or is_related
                or not own["sign"]
                and _AS_A_QUANTITY.search(before)
                or not _AS_A_CONSTANT.search(before)
            ):
                yield Override(Matter.CONSTANT, name, table.VARIABLE)


def _is_constrained(sign: str, latex: str, before: str) -> bool:
    """As in "assume e + f = 1", "let (e, f) be" and Bernoulli(π)."""
    left = re.split(r"[<>=]|\\(?:[lg]e|in)(?![a-z])", latex)[0]
    items = re.split(r"[-+,()]|\\[lr]vert ?", left)
    is_subject = len(items) > 1 and any(re.fullmatch(sign, item) for item in items) and "(" not in left[1:]
    is_subject = is_subject and bool(re.search(r"\b(?:let|assume|suppose|where|with|if)(?: that)? $", before))
    return is_subject or bool(re.search(rf"(?:Ber|Bin|Cat|Mult|Geom)[a-z]*\}}?\((?:\w,)?{sign}\)", latex))


def _is_false_of(value: float, sign: str, latex: str) -> bool:
    """Whether a bound such as e < 1/2 cannot be meant of the constant."""
    above = re.search(rf"{sign}(?:<|\\le ?)(?:([\d.]+)(?:/\d+)?|\\frac\{{1\}}.*)$", latex)
    below = re.search(rf"{sign}(?:>|\\ge ?)(\d+)$", latex)
    is_above = above and re.fullmatch(r"[0-3]?(?:\.\d+)?", above[1] or "") and float(above[1] or 1) < value
    return bool(is_above or below and float(below[1]) > value)


_COUNTED = re.compile(
    r"\b(?:iterat|round|step|time|ind(?:ex|ices)|superscript|component|coordinate|entr[yi]|sample|example|layer|epoch"
    r"|stage|episode|player|agent|sequence|update|cop(?:y|ies)|point|vector|weight|estimate|learner|polic)|-?th\b"
)


def superscripts(text: str) -> Iterator[Override]:
    if re.search(r"\b(?:superscripts?|upper ind(?:ex|ices))\b", text) and not re.search(
        r"parenthes|bracket|\^\{\(", text
    ):
        is_power = re.search(r"(?:are|is|denotes?|means?) (?:always )?(?:an? )?(?:power|exponent)", text)
        if not is_power and not re.search(r"\^\{", text):
            yield Override(Matter.SUPERSCRIPT, "", table.INDEX)
    raised = rf"(?P<x>{POINT})(?:_\{{\w+\}})?\^\{{(?:[a-zA-Z]|\\[a-z]+)(?:[+-]1)?\}}(?:_\{{\w+\}})?"
    listed = rf"\(?(?P<x>{POINT})\^\{{[01]\}},(?:(?P=x)\^\{{[12]\}},)*\\dots{WITHIN}*"
    is_counted = _COUNTED.search(re.sub(ANY, "", text)) and not re.search(r"\bpowers?\b|polynomial", text)
    for form in (rf"{raised}(?:\\in{WITHIN}*)?", listed, rf"(?:\\\{{|\(){raised}(?:\\\}}|\)){SCRIPTS}"):
        for found in re.finditer(math(form), text):
            is_named = re.match(rf"{BE}(?<!is)(?<!are)", text[found.end() :]) and "power" not in text
            if (is_counted or is_named) and found["x"] != "e" and "mathbb" not in found["x"]:
                yield Override(Matter.SUPERSCRIPT, first_letter(found["x"]), table.INDEX)
    # No one means a power by w^0 or w^1, nor in the update w^{t+1} = w^t - g^t.
    first = rf"(?:{LETTER}{IS})?\(?({POINT})\^\{{[01]\}}(?:,{WITHIN}*|{IS}(?!1{CLOSE}|\1{CLOSE}){WITHIN}*)?"
    letters = re.findall(math(first), text) if not re.search(r"\bpowers?\b|polynomial|monomial", text) else []
    update = rf"(?P<x>{POINT})\^\{{(?P<t>[a-z])\+1\}}(?:{IS}|\\gets ?)(?P=x)\^\{{(?P=t)\}}[+-]{WITHIN}+"
    for found in re.finditer(math(update), text):
        letters += re.findall(rf"(\\[a-z]+|[A-Za-z])\^\{{{found['t']}\}}", found[0])
    for found in re.finditer(math(rf"\(({POINT})\^(\{{[a-z]\}}),({POINT})\^\2\){WITHIN}*"), text) if is_counted else ():
        letters += [found[1], found[3]]
    yield from (Override(Matter.SUPERSCRIPT, first_letter(x), table.INDEX) for x in letters if x != "e")


_FIELD = r"(?:\\math(?:bb|bf)\{C\}|\\(?:CC?|Complex)(?![A-Za-z])|ℂ)"
_NUMBER = (
    r"(?:numbers?|scalars?|variables?|vectors?|roots?|eigenvalues?|functions?|coefficients?|parameters?|constants?)"
)
_COMPLEX = (
    rf"complex(?:[ -]valued)?(?: random)?(?: {_NUMBER}|(?=[.,;]|$| and| with))"
    rf"|imaginary(?: unit| {_NUMBER})?|roots? of unity|characteristic functions?|fourier (?:transform|coefficient)s?"
)
_NO_VERB = "".join(
    rf"(?<!\b{word} )" for word in "is be are we us can could may will must should to and then now first just".split()
)
_SETS = (
    rf"(?:(?<!\band )(?:sub)?sets|(?<=[a-z,] ){_NO_VERB}(?<!ally )(?<!simply )(?:sub)?set"
    r"|events?|class(?:es)?|collections?|subspaces?"
    r"|intervals?|bod(?:y|ies)|balls?|cones?|polytopes?|regions?|famil(?:y|ies))(?! (?:size|to)\b)"
)
_NOT_COMMUTING = (
    r"matri(?:x|ces)|(?:linear )?operators?|permutations?|quaternions?|strings?|group elements?"
    r"|elements of (?:an?|the)(?: [a-z-]+)? (?:group|ring|algebra)"
)
_IN_THE_PLANE = (
    rf"(?:(?:in|on|of) (?:the (?:complex |(?:upper|lower|left|right) half[ -])plane|the unit (?:circle|dis[ck])"
    rf"|{math(_FIELD)})|(?:real|imaginary) part)"
)
_ALL_COMPLEX = re.compile(
    rf"\b(?:all|every|our)(?: [a-z]+){{1,4}} (?:are|is|be) complex|\bover (?:the complex|{math(_FIELD)})"
    rf"|{_NUMBER} (?:are|may be) complex|\bcomplex (?:hilbert|vector|inner.product) space"
)


def values(text: str) -> Iterator[Override]:
    def said(names: list[str], meaning: str) -> Iterator[Override]:
        return (Override(Matter.VALUES, name, meaning) for name in names)

    yield from said(
        subjects_in(
            described(text, r"reals?(?! (?:and|part|matri))|integers?|(?<!complex )numbers?", "real|integers?")
        ),
        USUAL,
    )
    marked = described(text, _COMPLEX, rf"{_COMPLEX}|complex")
    marked += " ".join(re.findall(math(rf"{WITHIN}*(?:\\in|\\to){_FIELD}{WITHIN}*"), text))
    marked += " ".join(re.findall(rf"{LIST}(?= (?:[a-z]+ ){{0,4}}{_IN_THE_PLANE})", text))
    units = re.findall(math(rf"([ij])(?:{IS}\\sqrt\{{-1\}}|\^\{{2\}}=-1)"), text)
    for found in re.findall(
        math(rf"{LETTER}{IS}(?:[a-z][+-](?:i[a-z]|[a-z]i)|[a-z]?e\^\{{-?(?:2\\pi ?)?i{WITHIN}+\}})"), text
    ):
        marked, units = marked + found, [*units, "i"]
    yield from said([*letters_named(marked), *units], table.COMPLEX)
    residues = re.findall(math(rf"{WITHIN}*\\in\\mathbb\{{[FZ]\}}(?:_\{{(?:[1-9]\d*|[pqnm])\}}|/){WITHIN}*"), text)
    yield from said(letters_named(" ".join(residues)), table.RESIDUE)
    if _ALL_COMPLEX.search(text):
        yield from said([""], table.COMPLEX)
    members = re.sub(rf"(dots[^{CLOSE}]*{CLOSE}{BE}) an? (?:set|collection|family) of", r"\1", text)  # are no sets
    marked = described(members, _SETS) + " ".join(
        re.findall(math(rf"{WITHIN}*?{IS}(?:\\\{{|\[[^,]+,[^,]+\]|\\(?:emptyset|varnothing)){WITHIN}*"), text)
    )
    for inclusion in re.findall(math(rf"({WITHIN}*\\su[bp]set{WITHIN}*)"), text):
        marked += "".join(OPEN + side + CLOSE for side in re.split(r"\\su[bp]set(?:n?eq)?", inclusion))
    yield from said(sets_in(marked), table.SET)
    marked = re.sub(math(rf"{WITHIN}*\\in\\mathbb\{{R\}}(?:\^\{{\w\}})?"), "", described(text, _NOT_COMMUTING))
    marked += (
        " ".join(re.findall(math(rf"{WITHIN}*\\in ?[A-Z]"), text))
        if re.search(r"\ba(?: [a-z-]+)? group\b(?! of)", text)
        else ""
    )
    yield from said([name for name in letters_named(marked) if not is_capital(name)], table.MATRIX)


_DATA = r"(?:the |our )?(?:training |observed |current )?(?:data|sample|observations|draw|outcome|stochastic|random)"
_RANDOM = (
    r"random(?: (?:variable|vector|number|element|time|index|quantit(?:y|ie))s?)?|data-dependent(?: [a-z]+)?"
    r"|estimators?|statistics?|stopping times?"
    r"|(?:gaussian|normal|bernoulli|rademacher|poisson)s?(?: variables?|(?=[,.]))"
    r"|drawn|sampled|(?:uniformly|normally) distributed|output of|erm|empirical (?:risk|mean|average|error)"
    r"|their (?:mean|average|sum|maximum|minimum|median)|sample (?:mean|average|variance)"
    r"|(?:m(?:ax|in)imum|(?:larg|small)e(?:r|st)|norm|magnitude|eigenvalue)(?! possible| mean| expect)[^.,;]*? "
    r"(?:sample(?! size| space)|stochastic|observed|i\.i\.d|independent|drawn)"
)
_DEPENDS = (
    r"(?:depends?|depending|dependent) (?:up)?on|functions? of"
    r"|(?:computed|chosen|learned|estimated|selected|fitted) (?:from|using|on|after seeing)"
)


def randomness(text: str) -> Iterator[Override]:
    marked = described(re.sub(r"(?:non-?|not (?:an? )?)random", "deterministic", text), _RANDOM)
    for subject, source in re.findall(
        rf"({LIST}),?(?: (?!not|never)[a-z]+){{0,4}} (?:{_DEPENDS}) ({_DATA}|{ANY})", text
    ):
        marked += subject if OPEN not in source or any(map(is_capital, words.letters_in(source[1:-1]))) else ""
    marked += " ".join(re.findall(rf"(?:^|\b(?:we|and|then) )(?:draw|sample) ({LIST})", text))
    marked += " ".join(re.findall(math(rf"{LETTER}{SCRIPTS}\\sim(?![a-z]){WITHIN}*"), text)) if "let " in text else ""
    yield from (Override(Matter.RANDOMNESS, name, table.RANDOM) for name in letters_named(marked))
    fixed = described(text, r"deterministic|non-?random|constants?|fixed(?! point)")
    yield from (
        Override(Matter.RANDOMNESS, name, USUAL) for name in letters_named(fixed) if name not in letters_named(marked)
    )
