"""Each function on arrays of floats, with an estimate of the error. It only guides search."""

from collections.abc import Callable

import numpy as np

from ltsym.models.floats import EPS, FUNCTIONS, NAN, REAL, ZERO, Array, Value, relative


def _lambert(a: Value, lower: bool) -> Value:
    """Newton's method on w + log(w/x) = 0, from the series at the branch point or the leading logarithms."""
    x = a[0]
    p = np.sqrt(2 * (1 + np.exp(REAL(1)) * x)) * (-1 if lower else 1)
    far = np.log(-x) - np.log(-np.log(-x)) if lower else np.log1p(x) * (1 - np.log1p(np.log1p(x)) / (2 + np.log1p(x)))
    w = np.where(x < -0.25, p - 1 - p * p / 3, far)
    for _ in range(7):
        w = w * (1 + np.log(x / w)) / (1 + w)
    w = np.where(x == 0, NAN if lower else ZERO, w)
    return w, np.where(x == 0, a[1], (relative(a) + 16 * EPS) * np.abs(w) * (1 + 1 / np.abs(1 + w)))


def _hyperbolic(function: Callable[[Array], Array], a: Value) -> Value:
    v = function(a[0])
    return v, (np.abs(v) + 1) * 2 * a[1] + 2 * EPS * np.abs(v)


FUNCTIONS.update(
    cosh=lambda a: _hyperbolic(np.cosh, a),
    sinh=lambda a: _hyperbolic(np.sinh, a),
    tanh=lambda a: _hyperbolic(np.tanh, a),
    lambertw=lambda a: _lambert(a, lower=False),
    lambertw_lower=lambda a: _lambert(a, lower=True),
)
