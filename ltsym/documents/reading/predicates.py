"""What TeX's, LaTeX's and the usual packages' tests ask. Each answer is true, false or, as None, undecided."""

import operator
from collections.abc import Callable
from dataclasses import replace

from ltsym.documents.reading.macros import FALSE, NO_VALUE, TRUE, Macro, texts
from ltsym.documents.reading.meanings import RELAX, UNDEFINED, Meaning, Standard, Truth, Unknown, standard_names
from ltsym.documents.reading.mouth import Mouth, command_name, unexpanded
from ltsym.syntax.latex_in.tokens import Stream, Token

Predicate = Callable[[Mouth, Stream], Truth]
# How the names start of what the packages in `standard_names` load themselves.
_LOADED_BY: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(["amsart", "amsmath", "amssymb"], ("ams",)),
    **dict.fromkeys(["graphicx", "xcolor", "geometry"], ("graphics", "color", "keyval", "trig", "if")),
    "mathtools": ("ams", "keyval", "calc", "mhsetup"),
    "physics": ("ams", "xparse", "expl3"),
    "xparse": ("expl3",),
}
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


def negation(truth: Truth) -> Truth:
    return None if truth is None else not truth


def _both(one: Truth, two: Truth) -> Truth:
    return False if False in (one, two) else one and two


def _either(one: Truth, two: Truth) -> Truth:
    return negation(_both(negation(one), negation(two)))


def known_meaning(mouth: Mouth, name: str) -> Meaning | None:
    meanings = mouth.meanings
    if name[0] != "\\":
        return Standard(name)
    is_defined = meanings.is_defined(name)
    if is_defined is False:
        return UNDEFINED
    meaning = meanings.of(name)
    is_known = is_defined or name in meanings.usual and "@" in name
    if isinstance(meaning, Standard) and meaning.name != name and meanings.is_defined(meaning.name) is None:
        is_known = meaning.name[0] != "\\"
    return meaning if is_known and not isinstance(meaning, Unknown) else None


def _same_meaning(mouth: Mouth, stream: Stream) -> Truth:
    names = unexpanded(stream).text, unexpanded(stream).text
    one, two = (known_meaning(mouth, name) for name in names)
    if names[0] == names[1] or one is not None and one == two:
        return True
    if one is None or two is None:
        known = one or two  # no package's command means a character, or has one of the author's bodies by chance
        unknown = mouth.meanings.of(names[one is not None])
        is_character = isinstance(known, Standard) and known.name[0] != "\\"
        return False if is_character and not isinstance(unknown, Unknown) else None
    if isinstance(one, Macro) and isinstance(two, Macro):
        # Whether \newcommand makes a macro long depends on the version of LaTeX.
        return None if replace(one, is_long=two.is_long) == two else False
    if UNDEFINED in (one, two) or RELAX in (one, two):
        return False
    standard = [meaning.name for meaning in (one, two) if isinstance(meaning, Standard)]
    return False if any(name[0] != "\\" or not mouth.is_opaque(name) for name in standard) else None


def _same_character(mouth: Mouth, stream: Stream) -> Truth:
    pair = [mouth.unexpandable(stream).text for _ in range(2)]
    if any(map(mouth.is_opaque, pair)):
        return None
    one, two = (m.name if isinstance(m := mouth.meanings.of(text), Standard) else text for text in pair)
    return one == two or one[0] == two[0] == "\\"


def number(mouth: Mouth, stream: Stream) -> int | None:
    """None for a register, a counter or whatever else is not written in digits."""
    sign, digits = 1, ""
    while (token := mouth.unexpandable(stream)).text in (" ", "+", "-"):
        sign *= -1 if token.text == "-" else 1
    if token.text == "`":
        value = ord(unexpanded(stream).text[-1])
        stream.take(" ")
        return sign * value
    while token.text in list("0123456789") and len(digits) < 10:
        digits, token = digits + token.text, mouth.unexpandable(stream) if stream else token._replace(text=" ")
    if token.text != " ":
        stream.push([token])
    goes_on = token.text.startswith(("\\fork ", "\\the", "\\arabic", "\\number", "\\value"))
    return (
        sign * int(digits)
        if digits and not goes_on and not isinstance(mouth.meanings.of(token.text), Unknown)
        else None
    )


def _comparison(mouth: Mouth, stream: Stream) -> Truth:
    if (left := number(mouth, stream)) is None:
        return None
    stream.skip_space()
    compare = _COMPARISONS.get(mouth.unexpandable(stream).text)
    return None if compare is None or (right := number(mouth, stream)) is None else bool(compare(left, right))


def _whole_number(mouth: Mouth, tokens: list[Token]) -> int | None:
    value = number(mouth, stream := Stream([*tokens, Token("\\relax")]))
    return value if len(stream) == 1 else None


def _compared(sign: str) -> Predicate:
    def predicate(mouth: Mouth, stream: Stream) -> Truth:
        left, typed = _whole_number(mouth, stream.argument()), sign or stream.name()
        right = _whole_number(mouth, stream.argument())
        return None if left is None or right is None or typed not in _COMPARISONS else _COMPARISONS[typed](left, right)

    return predicate


def _is_odd(value: int | None) -> Truth:
    return None if value is None else value % 2 == 1


def is_missing(mouth: Mouth, name: str) -> Truth:
    """As LaTeX has it, for which \\relax is no meaning."""
    meaning = known_meaning(mouth, name)
    return None if meaning is None else meaning in (UNDEFINED, RELAX)


def _switch(mouth: Mouth, name: str) -> Truth:
    meaning = mouth.meanings.of(name)
    if name == "\\ifmmode":
        return mouth.meanings.is_math
    return (
        {Standard("\\iftrue"): True, Standard("\\iffalse"): False}.get(meaning)
        if isinstance(meaning, Standard)
        else None
    )


def _is_empty_macro(mouth: Mouth, name: str) -> Truth:
    meaning = known_meaning(mouth, name)
    return not meaning.body if isinstance(meaning, Macro) else False if meaning == UNDEFINED else None


def _has_body(mouth: Mouth, stream: Stream) -> Truth:
    meaning, body = known_meaning(mouth, _command(stream)), texts(stream.argument())
    return None if meaning is None else isinstance(meaning, Macro) and meaning.body == body


def _same_text(mouth: Mouth, stream: Stream) -> Truth:
    one, two = (texts(mouth.fully(stream.argument())) for _ in range(2))
    if one == two or not any(map(mouth.is_opaque, one + two)):
        return one == two
    return False if not (one and two) and not all(map(mouth.is_opaque, one + two)) else None


def _command(stream: Stream) -> str:
    return stream.name() or "\\relax"


def _is_blank(mouth: Mouth, stream: Stream) -> Truth:
    return not stream.name()


def _loaded(suffix: str) -> Predicate:
    def predicate(mouth: Mouth, stream: Stream) -> Truth:
        meanings, name = mouth.meanings, mouth.name(stream) + suffix
        if name in meanings.packages:
            return meanings.packages[name]
        # A package or a class may load another.
        classes = [file[:-4] for file in meanings.packages if file.endswith(".cls")]
        if suffix == ".cls":
            return False if classes and set(classes) <= standard_names().keys() else None
        may_be_loaded = any(name.startswith(_LOADED_BY.get(file[:-4], ())) for file in meanings.packages)
        return None if meanings.has_unread_packages or may_be_loaded else False

    return predicate


def _proposition(mouth: Mouth, stream: Stream) -> Truth:
    """The test of \\ifthenelse, whose \\and and \\or bind alike."""
    truth = _operand(mouth, stream)
    while True:
        stream.skip_space()
        if not stream or stream.take("\\)"):
            return truth
        if (word := stream.pop().text.lower()) not in ("\\and", "\\or"):
            stream.rest()
            return None
        truth = (_both if word == "\\and" else _either)(truth, _operand(mouth, stream))


def _operand(mouth: Mouth, stream: Stream) -> Truth:
    negated = False
    while stream.take("\\not") or stream.take("\\NOT"):
        negated = not negated
    stream.skip_space()
    predicate = _OPERANDS.get(stream.ahead())
    if predicate:
        stream.pop()
    truth = (predicate or _comparison)(mouth, stream)
    return negation(truth) if negated else truth


_OPERANDS: dict[str, Predicate] = {
    "\\(": _proposition,
    "\\equal": _same_text,
    "\\boolean": lambda mouth, stream: _switch(mouth, "\\if" + mouth.name(stream)),
    "\\isundefined": lambda mouth, stream: negation(mouth.meanings.is_defined(_command(stream))),
    "\\isempty": _is_blank,
    "\\isodd": lambda mouth, stream: _is_odd(_whole_number(mouth, stream.argument())),
}

# Those that \else and \fi go with.
CONDITIONALS: dict[str, Predicate] = {
    "\\iftrue": lambda mouth, stream: True,
    "\\iffalse": lambda mouth, stream: False,
    "\\ifmmode": lambda mouth, stream: mouth.meanings.is_math,
    "\\ifx": _same_meaning,
    "\\if": _same_character,
    "\\ifnum": _comparison,
    "\\ifodd": lambda mouth, stream: _is_odd(number(mouth, stream)),
    "\\ifdefined": lambda mouth, stream: mouth.meanings.is_defined(unexpanded(stream).text),
    "\\ifcsname": lambda mouth, stream: mouth.meanings.is_defined(command_name(mouth, stream)),
}

# Those whose branches are two arguments.
CHOICES: dict[str, Predicate] = {
    "\\ifthenelse": lambda mouth, stream: _proposition(mouth, Stream(stream.argument())),
    "\\@ifundefined": lambda mouth, stream: is_missing(mouth, "\\" + mouth.name(stream)),
    "\\ifcsundef": lambda mouth, stream: is_missing(mouth, "\\" + mouth.name(stream)),
    "\\ifundef": lambda mouth, stream: is_missing(mouth, _command(stream)),
    "\\ifdef": lambda mouth, stream: mouth.meanings.is_defined(_command(stream)),
    "\\ifcsdef": lambda mouth, stream: mouth.meanings.is_defined("\\" + mouth.name(stream)),
    "\\ifdefempty": lambda mouth, stream: _is_empty_macro(mouth, _command(stream)),
    "\\ifdefstring": _has_body,
    "\\ifbool": _OPERANDS["\\boolean"],
    "\\iftoggle": lambda mouth, stream: _switch(mouth, "\\if@toggle@" + mouth.name(stream)),
    "\\ifblank": _is_blank,
    "\\ifstrempty": lambda mouth, stream: not texts(stream.argument()),
    "\\ifstrequal": lambda mouth, stream: texts(stream.argument()) == texts(stream.argument()),
    "\\ifnumcomp": _compared(""),
    "\\ifnumequal": _compared("="),
    "\\ifnumless": _compared("<"),
    "\\ifnumgreater": _compared(">"),
    "\\@ifpackageloaded": _loaded(".sty"),
    "\\@ifclassloaded": _loaded(".cls"),
}

# Those whose names end in TF, T or F, for the branches that they take.
LETTERED: dict[str, Predicate] = {
    "\\IfBoolean": lambda mouth, stream: {TRUE: True, FALSE: False}.get(stream.name()),
    "\\IfNoValue": lambda mouth, stream: stream.name() == NO_VALUE,
    "\\IfValue": lambda mouth, stream: stream.name() != NO_VALUE,
    "\\IfBlank": _is_blank,
    "\\IfPackageLoaded": _loaded(".sty"),
    "\\IfClassLoaded": _loaded(".cls"),
}
