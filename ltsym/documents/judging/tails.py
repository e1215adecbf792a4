"""What the form of a tail bound or a confidence bound shows, whatever it is a bound on. Its letters are positive."""

import re

from ltsym.documents.judging.claims import Chain
from ltsym.documents.judging.excuses import letters_of
from ltsym.documents.judging.showing import shown
from ltsym.documents.prose.islands import is_symbol
from ltsym.documents.prose.passages import REACH_BEFORE, Task
from ltsym.documents.prose.wording import blanked, plain_letter
from ltsym.letters import CONFIDENCE, COUNTING_LETTERS, SAMPLE_LETTERS
from ltsym.syntax.latex_in.atoms import EXPECTATION, NORM, PROBABILITY, VARIANCE, head, kind, stems
from ltsym.syntax.latex_in.vocabulary import COMPARISONS
from ltsym.syntax.layout import factors
from ltsym.terms.build import ONE, ZERO, E
from ltsym.terms.definedness import literal
from ltsym.terms.tree import Term, subterms, var

NEAR = 3  # sentences
_CHANCE = re.compile(r"(?:\\mathbb\{P\}|\\Pr|\\mathcal\{D\}\^\{\w\}\(\\\{).*[)\]]")
_FROM_ABOVE = re.compile(
    r"hoeffding|chernoff|markov(?!.{0,3}(?:chain|process|decision|kernel))|chebyshev|bernstein|bennett|mcdiarmid|azuma"
    r"|union bound|sub-?gaussian|concentration"
)
_OF_LOWER_BOUNDS = re.compile(r"lower|from below|anti-?conc|reverse|converse|tight|minimax|contra[dp]|impossib|slud")
_FROM_BELOW = re.compile(rf"{_OF_LOWER_BOUNDS.pattern}|below|anti|optimal|match|exists?|contra|inverse|\bnot\b")
_LIKELY = re.compile(r"1 ?- ?\\delta")


def impossible_bound(chain: Chain, step: int) -> str:
    """Why the right side cannot be meant as a bound on a probability."""
    way, bound = _way(chain, step), chain.sides[step + 1]
    if not bound or not _is_a_chance(chain, step):
        return ""
    exponents = list(filter(None, map(_exponent, factors([bound]))))
    negative = [fact.left for fact in chain.said.facts if fact.op in ("lt", "le") and fact.right is ZERO]
    is_signed = any(map(is_symbol, exponents)) or not stems(bound).isdisjoint(stems(*negative))
    if way == "l" and _growth(bound) > 0 <= _weight(bound) and not is_signed:
        return "its right side is at least 1, so it says nothing of a probability"
    rest = bound.args[1:] if bound.op == "add" and bound.args[0] is ONE else ()
    return "its right side exceeds 1" if way == "g" and rest and all(_sign(part) > 0 for part in rest) else ""


def is_turned(chain: Chain, step: int) -> bool:
    """Whether it has the form of a bound on a tail from above, and bounds that tail from below."""
    way, (left, bound) = _way(chain, step), chain.sides[step : step + 2]
    if not bound or _FROM_BELOW.search(words := _words_near(chain.task, NEAR)):
        return False
    is_named = bool(_FROM_ABOVE.search(words))
    if not _is_a_chance(chain, step):
        if way != "g" or not left:
            return False
        is_generating = kind(left) == EXPECTATION and _exponent(left.args[-1]) is not None and _growth(bound) > 0
        return is_generating and is_named or kind(bound) == CONFIDENCE and _growth(left) < 0 < _weight(left)
    if bound.op == "add" and len(bound.args) == 2 and bound.args[0] is ONE and bound.args[1].op == "neg":
        way, bound = {"l": "g", "g": "l"}.get(way, ""), bound.args[1].operand
    is_two_sided = "\\lvert" in chain.task.sides[step] and not _OF_LOWER_BOUNDS.search(
        _words_near(chain.task, REACH_BEFORE)
    )
    if _growth(bound) < 0:  # times a count it is above 1 for a small deviation
        return way == "g" and (
            is_named and not _is_shrunk(bound) or _weight(bound) > 0 or is_two_sided and _weight(bound) == 0
        )
    is_ratio = bound.op == "div" and bool(bound.denominator.free)
    return way == "g" and (kind(bound) == CONFIDENCE and (is_named or is_two_sided) or is_ratio and is_named)


def rewarded_confidence(chain: Chain, step: int) -> str:
    """The log(1/δ) that a bound gains by, so that a smaller δ gives a better one."""
    way, (left, bound) = _way(chain, step), chain.sides[step : step + 2]
    if way not in "lg" or not left or not bound or CONFIDENCE in letters_of(left) or not left.free:
        return ""
    is_a_condition = left.op in ("var", "mul", "div", "pow") or not bound.free & set(map(var, SAMPLE_LETTERS))
    if way == "g" and (is_a_condition or _FROM_BELOW.search(_words_near(chain.task, 1))):  # such as n ≥ log(1/δ)/ε
        return ""
    if not _LIKELY.search(" ".join([*chain.task.before[-NEAR:], chain.task.lead, chain.task.trail])):
        return ""
    costs = [t for t in subterms(bound) if t.op == "log" and t.operand.op == "div" and _is_confidence(t.operand)]
    return shown(costs[0]) if costs and all(_slope(bound, cost) == (1 if way == "g" else -1) for cost in costs) else ""


def _is_confidence(ratio: Term) -> bool:
    return plain_letter(kind(ratio.denominator)) == CONFIDENCE and CONFIDENCE not in letters_of(ratio.numerator)


def _way(chain: Chain, step: int) -> str:
    return COMPARISONS[chain.task.relations[step]][0]


def _words_near(task: Task, sentences: int) -> str:
    texts = [*task.statement, *task.before[-sentences:], task.lead, *task.remarks, task.trail]
    return blanked(" ".join(texts))


def _is_a_chance(chain: Chain, step: int) -> bool:
    """Whether the left side is one probability. Its event need not have been read."""
    if (left := chain.sides[step]) and (kind(left) == PROBABILITY or not head(left)):
        return kind(left) == PROBABILITY
    return bool(_CHANCE.fullmatch(chain.task.sides[step]))


def _exponent(term: Term) -> Term | None:
    return term.args[-1] if term.op == "exp" or term.op == "pow" and term.base is E else None


def _growth(bound: Term) -> int:
    """The sign of the exponent, if it is one exponential times other factors."""
    exponents = list(filter(None, map(_exponent, factors([bound]))))
    return _sign(exponents[0]) if len(exponents) == 1 else 0


def _weight(bound: Term) -> int:
    """1 if the factors beside its exponential are counts, 0 if there are none, and otherwise −1."""
    others = [part for part in factors([bound]) if _exponent(part) is None]
    counts = [x for x in others if (literal(x) or 0) > 1 or x.op == "abs" and x.operand.op == "var"]
    counts += [x for x in others if x.op == "var" and x.name in COUNTING_LETTERS]
    return int(bool(others)) if len(counts) == len(others) else -1


def _is_shrunk(bound: Term) -> bool:
    """As the bounds from below are, by a small constant."""
    return any(part.op == "div" or (literal(part) or 1) < 1 for part in factors([bound]))


def _sign(term: Term) -> int:
    """0 if it does not show."""
    if term.op == "neg":
        return -_sign(term.operand)
    if term.op in ("mul", "div"):
        signs = list(map(_sign, term.args))
        return 0 if 0 in signs else (-1) ** signs.count(-1)
    if term.op in ("add", "min", "max"):
        signs = list(map(_sign, term.args))
        return signs[0] if len(set(signs)) == 1 else 0
    if term.op == "sum" or term.op == "pow" and literal(term.exponent) != 2 and term.base is not E:
        return max(0, _sign(term.body if term.op == "sum" else term.base))
    is_letter = is_symbol(term) and "(" not in head(term)
    return int(is_letter or term.op in ("num", "pow", "abs", "sqrt", "exp") or kind(term) in (NORM, VARIANCE))


def _slope(term: Term, part: Term) -> int:
    """Whether it rises or falls with the part; 0 if that does not show."""
    holding = [k for k, arg in enumerate(term.args) if part in subterms(arg)]
    if term is part or len(holding) != 1:
        return int(term is part)
    inner, others = _slope(term.args[holding[0]], part), [x for k, x in enumerate(term.args) if k != holding[0]]
    if term.op == "mul" or term.op == "div" and holding == [0]:  # a budget is rightly divided by it
        return inner * _sign(Term("mul", (ONE, *others)))
    return inner * {"add": 1, "sqrt": 1, "neg": -1}.get(term.op, 0)
