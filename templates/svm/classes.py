"""Labelled points, and wrong ways to fit them, that several exercises share."""

import numpy as np
from numpy.random import Generator

from reference.arrays import Matrix, Vector
from reference.margins import fit_with_slack
from templates.draws import mild_features, signed, with_ones

ITERATIVE = 5e-3


def separable(rng: Generator, n: int, p: int) -> tuple[Matrix, Vector, float, Vector]:
    """Draw two classes with a clear gap, and a boundary in it that keeps away from the origin."""
    while True:
        w = signed(rng, p, 0.5, 2)
        direction = w / np.linalg.norm(w)
        Z = mild_features(rng, n, p) + direction * signed(rng, 1, 1, 1.5)
        b = round(float(-np.median(Z @ w)), 1)
        y = np.where(b + Z @ w > 0, 1.0, -1.0)
        Z = np.round(Z + np.outer(y, direction) * rng.uniform(0.3, 0.8), 1)
        if (
            abs(b) > np.linalg.norm(w)
            and abs(y.sum()) < n - 2
            and np.linalg.cond(with_ones(Z)) <= 10
        ):
            return Z, y, b, w


def penalising_the_intercept(A: Matrix, floor: Vector, C: float) -> tuple[float, Vector]:
    """Solve as fit_with_slack does, but treat the intercept as one more slope."""
    v = fit_with_slack(np.column_stack([np.zeros(len(A)), A]), floor, C)[1]
    return v[0], v[1:]
