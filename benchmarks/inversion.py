"""CPU time of start-up, the main job and a least n, beside SymPy's import and mpmath's uncertified root finder."""

import resource
import subprocess
import sys
import tomllib
from contextlib import suppress
from pathlib import Path
from statistics import median
from time import process_time

import mpmath
import sympy

import ltsym
from ltsym.elaborate.reading import parse
from ltsym.syntax.bridge import to_sympy

MAIN_JOB = "invert vc --at d=10 --at delta=0.05 --at eps=0.1"
SHAPES = Path(__file__).parents[1] / "tests/derive/inversion/shapes.toml"


def command_seconds(*arguments):
    def once():
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return median(once() for _ in range(5))


def timed(job, *arguments, **options):
    start = process_time()
    return job(*arguments, **options), process_time() - start


def by_root_finder(bound, at):
    """What one would write without ltsym."""
    values = {sympy.Symbol(name): sympy.Rational(text) for name, text in at.items()}
    excess = sympy.lambdify(sympy.Symbol("n"), to_sympy(parse(f"{bound} - eps")).subs(values), "mpmath")
    with suppress(ValueError, TypeError, ArithmeticError):
        return int(mpmath.ceil(mpmath.findroot(excess, (20, 10**8), solver="anderson")))
    return None


def main():
    baseline = command_seconds("-c", "import sympy")
    print(f"import sympy: {baseline:.2f} s")
    for job, limit in (("--help", 0.5), (MAIN_JOB, 2)):
        seconds = command_seconds("-m", "ltsym", *job.split())
        print(f"ltsym {job}: {seconds:.2f} s, {seconds / baseline:.2f} times that (aim: at most {limit})")
    ours, forms, theirs, agreed = [], [], [], 0
    shapes = tomllib.loads(SHAPES.read_text())["shapes"]
    for shape in shapes:
        at = dict(pair.split("=") for pair in shape["at"].split())
        found, seconds = timed(ltsym.invert, shape["bound"], at=at, given=shape.get("given"))
        guess, other = timed(by_root_finder, shape["bound"], at)
        ours.append(seconds)
        forms.append(timed(getattr, found, "status")[1])
        theirs.append(other)
        agreed += guess == found.least
    print(f"certified least n, {len(shapes)} bounds: median {1000 * median(ours):.1f} ms (aim: at most 20)")
    print(f"SymPy with mpmath.findroot: median {1000 * median(theirs):.1f} ms, right on {agreed}")
    print(f"both forms, found and replayed: median {1000 * median(forms):.0f} ms, slowest {max(forms):.1f} s")


if __name__ == "__main__":
    main()
