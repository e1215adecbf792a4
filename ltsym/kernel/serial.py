"""Certificates as JSON. Terms and steps are listed once each, and refer to earlier ones by position."""

import json
import re
from fractions import Fraction
from typing import Any

from ltsym.kernel.goals import Step
from ltsym.kernel.poly import MAX_BITS
from ltsym.kernel.replay import Certificate
from ltsym.terms.errors import InputError, TooLarge
from ltsym.terms.tree import Term, num, var

FORMAT, VERSION = "ltsym-certificate", 2
_RENAMED = {1: {"regular": "nonempty"}, VERSION: {}}  # operators, by the versions that are read
_DECIMAL = re.compile(r"-?[0-9.]{1,4000}([eE][-+]?0*[0-9]{1,5})?")


def dumps(certificate: Certificate) -> str:
    terms: dict[Term, int] = {}
    steps: dict[Step, int] = {}
    term_rows: list[list[Any]] = []
    step_rows: list[list[Any]] = []

    def term(t: Term) -> int:
        if t not in terms:
            if t.op == "num":  # in hexadecimal, which Python converts at any length
                term_rows.append(["num", hex(t.value.numerator), hex(t.value.denominator), t.data[1]])
            else:
                term_rows.append([t.op, *(t.data if t.op == "var" else map(term, t.args))])
            terms[t] = len(term_rows) - 1
        return terms[t]

    def step(s: Step) -> int:
        if s not in steps:
            step_rows.append([s.rule, list(map(term, s.args)), list(map(step, s.premises)), s.note])
            steps[s] = len(step_rows) - 1
        return steps[s]

    witness = certificate.witness
    document = {
        "format": FORMAT,
        "version": VERSION,
        "claim": term(certificate.claim),
        "given": list(map(term, certificate.given)),
        "witness": None if witness is None else [list(map(term, pair)) for pair in witness],
        "proof": step(certificate.proof),
        "terms": term_rows,
        "steps": step_rows,
    }
    return json.dumps(document, separators=(",", ":"))


def loads(text: str | bytes) -> Certificate:
    return versioned(text)[1]


def versioned(text: str | bytes) -> tuple[int, Certificate]:
    """The steps of an older version are as they were written: `derive.migration` fits them to this kernel."""
    try:
        document = json.loads(text)
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("this is not an ltsym certificate")
        if document["version"] not in list(_RENAMED):
            raise InputError(f"this certificate has format version {document['version']!r}; upgrade ltsym to read it")
        return document["version"], _certificate(document, _RENAMED[document["version"]])
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError, RecursionError) as error:
        raise InputError(f"the certificate is damaged: {error}") from None


def _certificate(document: dict[str, Any], renamed: dict[str, str]) -> Certificate:
    terms: list[Term] = []
    steps: list[Step] = []
    for op, *rest in document["terms"]:
        if op == "num":
            terms.append(_number(*rest))
        elif op == "var":
            terms.append(var(rest[0], _sort(rest[1])))
        else:
            terms.append(Term(renamed.get(op, op), tuple([terms[i] for i in rest])))
    for rule, args, premises, note in document["steps"]:
        steps.append(Step(str(rule), tuple([terms[i] for i in args]), tuple([steps[i] for i in premises]), str(note)))
    witness = None if document["witness"] is None else tuple([(terms[x], terms[v]) for x, v in document["witness"]])
    given = tuple([terms[i] for i in document["given"]])
    return Certificate(terms[document["claim"]], given, steps[document["proof"]], witness)


def _number(top: str, bottom: str, spelling: str) -> Term:
    """A spelling is printed in place of the value, so it must spell that value."""
    if max(len(top), len(bottom)) > len("-0x") + MAX_BITS // 4:
        raise TooLarge("a number of the certificate is too large")
    value = Fraction(int(top, 16), int(bottom, 16))
    if spelling != "" and not (_DECIMAL.fullmatch(spelling) and Fraction(spelling) == value):
        raise InputError(f"the certificate is damaged: {spelling!r} does not spell its number")
    return num(value, spelling)


def _sort(row: Any) -> Any:
    return tuple(map(_sort, row)) if isinstance(row, list) else row
