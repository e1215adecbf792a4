"""Each function on arrays of floats, with an estimate of the error. It only guides search."""

import math
from collections.abc import Callable

import numpy as np

from ltsym.models.floats import EPS, FUNCTIONS, NAN, REAL, TINY, ZERO, Array, Value, relative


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


_DOUBLE = 2.0**-48  # the relative error of `math`, with room to spare
_ROOT_PI, _ROOT_2 = np.sqrt(4 * np.arctan(REAL(1))), np.sqrt(REAL(2))


def _in_doubles(function: Callable[[float], float], x: Array) -> Array:
    return np.vectorize(function, otypes=[float])(np.asarray(x, float)).astype(REAL)


def _lipschitz(function: Callable[[Array], Array], a: Value) -> Value:
    v = function(a[0])
    return v, a[1] + 2 * EPS * np.abs(v)


def _tangent(a: Value) -> Value:
    v = np.tan(a[0])
    return v, np.where(a[1] * (1 + np.abs(v)) < 0.1, 2 * (1 + v * v) * a[1] + 2 * EPS * np.abs(v), np.inf)


def _arc(function: Callable[[Array], Array], a: Value) -> Value:
    x = np.where(np.abs(a[0]) <= 1 + 4 * a[1], np.clip(a[0], -1, 1), NAN)
    v = function(x)
    return v, 4 * a[1] / np.sqrt(1 - x * x + a[1] + TINY) + 2 * EPS * np.abs(v)


def _erfc(a: Value) -> Value:
    """Past the range of doubles, by the asymptotic series."""
    x, t = a[0], 1 / (2 * a[0] ** 2)
    far = np.exp(-x * x) / (x * _ROOT_PI) * (1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t * (1 - 9 * t)))))
    v = np.where(x > 25, far, _in_doubles(math.erfc, x))
    return v, _moved(a) + _DOUBLE * v + TINY


def _erf(a: Value) -> Value:
    v = _in_doubles(math.erf, a[0])
    return v, _moved(a) + _DOUBLE * np.abs(v)


def _moved(a: Value) -> Array:
    """How far the error of the argument, and its rounding to a double, can move erf."""
    error = a[1] + _DOUBLE * np.abs(a[0])
    return 2 * error * np.exp(-(np.maximum(np.abs(a[0]) - error, 0) ** 2))


def _gamma(a: Value) -> Value:
    x = a[0]
    to_pole = np.where(x > 0, x, np.abs(x - np.rint(x)))
    size = _in_doubles(math.lgamma, np.where((to_pole > 1e-12 * np.abs(x) + 1e-300) & (x < 1e4), x, NAN))
    v = np.exp(size) * np.where((x < 0) & (np.floor(x) % 2 == 1), -1, 1)
    error = (a[1] + _DOUBLE * np.abs(x)) * (1 / to_pole + np.log(2 + np.abs(x))) + _DOUBLE * (1 + np.abs(size))
    return v, np.where(error < 0.5, 2 * error * np.abs(v) + TINY, np.inf)


def _harmonic(a: Value) -> Value:
    n = np.where((a[0] > -0.5) & (np.abs(np.rint(a[0]) - a[0]) < 1e-9), np.rint(a[0]), NAN)
    first = np.cumsum([ZERO, *(1 / np.arange(1, 200, dtype=REAL))])
    far = np.log(n) + np.euler_gamma + 1 / (2 * n) - 1 / (12 * n**2) + 1 / (120 * n**4)
    v = np.where(n < 200, first[np.where(n < 200, n, 0).astype(int)], far)
    return v, _DOUBLE * v


FUNCTIONS.update(
    cosh=lambda a: _hyperbolic(np.cosh, a),
    sinh=lambda a: _hyperbolic(np.sinh, a),
    tanh=lambda a: _hyperbolic(np.tanh, a),
    lambertw=lambda a: _lambert(a, lower=False),
    lambertw_lower=lambda a: _lambert(a, lower=True),
    sin=lambda a: _lipschitz(np.sin, a),
    cos=lambda a: _lipschitz(np.cos, a),
    tan=_tangent,
    asin=lambda a: _arc(np.arcsin, a),
    acos=lambda a: _arc(np.arccos, a),
    atan=lambda a: _lipschitz(np.arctan, a),
    erf=_erf,
    erfc=_erfc,
    Phi=lambda a: ((tail := _erfc((-a[0] / _ROOT_2, a[1])))[0] / 2, tail[1]),
    Gamma=_gamma,
    harmonic=_harmonic,
)
