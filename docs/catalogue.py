"""Write catalogue.md from the catalogue: python docs/catalogue.py"""

from pathlib import Path

from ltsym.api.catalogue import catalogue
from ltsym.theorems.index import TOPICS

INTRODUCTION = """\
<!-- Written by docs/catalogue.py. -->

# The catalogue

Each name below works wherever a bound is expected. `ltsym list` lists them, `ltsym show NAME` states one, and
`ltsym show NAME --proof` replays and prints its proof. A *cited* entry is taken from its source and has no proof here.
Samples are i.i.d., classes are not empty, and logarithms are natural.

```pycon
>>> vc = ltsym.catalogue["vc"]
>>> vc.sides, vc.confidence, vc.cited
(1, 1 - delta, False)
```

| Attribute | What it holds |
|---|---|
| `.expr` | the formula, as SymPy |
| `.given` | its hypotheses about numbers, as SymPy relations |
| `.statement` | the whole claim with all its hypotheses |
| `.derivation` | the proof, for `ltsym.verify`; `None` for a cited or composed entry |
| `.confidence`, `.sides` | the probability with which it holds; 1, 2 or `None` |
| `.depends_on_n` | the symbols that must be given as formulas when `n` varies |
| `.cited`, `.source` | whether it is only cited, and where it was read |
| `.using(G=...)`, `.proof()` | the entry with other bounds put into it; the entry shown with its proof |

Definitions are in `ltsym.catalogue.definitions`.

## Putting one bound into another

Give a name as a variable's value. The hypotheses of both bounds then apply.

```console
$ ltsym show rademacher-binary --at R=rademacher-growth --at G=sauer-polynomial
L(h) ≤ L_n(h) + √(2 log((en/d)^d)/n) + √(log(1/δ)/(2n)).
$ ltsym show rademacher-two-sided --at R=massart
Error: R in rademacher-two-sided is the absolute, expected Rademacher complexity, but massart bounds the signed …
```

A bound goes only where its quantity is expected. Signed and absolute complexities are kept apart, and so are the
complexities of real-valued functions and of classifiers. If the inner bound has a variable of the name that it
replaces, as `contraction` has `R`, that one becomes `R_1`. Other variables of the same name are the same variable.

A quantity that depends on `n` is given as a formula: `--at G=n+1`. A plain number there becomes a
[hypothesis of the answer](parameters.md#quantities-that-depend-on-n) when `n` is solved for or varied.
"""


def page() -> str:
    text = INTRODUCTION
    for topic in TOPICS:
        text += f"\n## {topic.title}\n"
        for item in topic.items:
            result = catalogue.definitions.get(item.name) or catalogue[item.name]
            text += f"\n### `{item.name}`\n\n" + result.render("markdown").replace(f'<a id="{item.name}"></a>', "")
    return text


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
