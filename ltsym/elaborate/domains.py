"""The values of which a hypothesis "for all x" speaks."""

from ltsym.kernel.context import Context
from ltsym.terms.build import REALS, RELATIONS, all_of, implies, member
from ltsym.terms.definedness import conditions
from ltsym.terms.sorts import BINDERS
from ltsym.terms.tree import Term


def where_defined(fact: Term) -> Term:
    """A hypothesis is also that its terms are defined, and 1/n is not for every n."""
    if fact.op != "forall":
        return all_of(map(where_defined, fact.args)) if fact.op == "and" else fact
    x, domain, body = fact.variable, fact.domain, where_defined(fact.body)
    own = [c for c in conditions(body) if x in c.free and not is_index(x, c) and (domain is REALS or c.free == {x})]
    needed = [c for c in own if c.op in (*RELATIONS, "in", "or") and not Context().assume(member(x, domain)).evident(c)]
    return Term("forall", (x, domain, implies(all_of(needed), body) if needed else body))


def is_index(x: Term, body: Term) -> bool:
    """Whether it only ever stands in an argument."""
    if body.op in ("apply", "index") or x not in body.free:
        return True
    return body is not x and all(is_index(x, part) for part in (body.args[1:] if body.op in BINDERS else body.args))
