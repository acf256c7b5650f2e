"""Random data that the cases of every assignment share.

Standardised data hide most wrong formulas, so these have unequal means and scales and correlated
columns. Numbers are rounded so that a student can read a failing case.
"""

import numpy as np
from numpy.random import Generator

from reference.arrays import Matrix, Vector


def size(rng: Generator, least: int, most: int) -> int:
    return int(rng.integers(least, most + 1))


def signed(rng: Generator, count: int, least: float = 0.5, most: float = 3) -> Vector:
    """Draw numbers of either sign that keep away from zero."""
    signs: Vector = rng.choice([-1.0, 1.0], count)
    return signs * np.round(rng.uniform(least, most, count), 1)


def features(rng: Generator, n: int, p: int) -> Matrix:
    """Draw p correlated columns that stay well conditioned beside a column of ones."""
    while True:
        shared = rng.normal(size=(n, 1)) * signed(rng, p, 0.5, 1)
        Z: Matrix = (shared + rng.normal(size=(n, p))) * rng.uniform(0.5, 3, p)
        Z = np.round(Z + signed(rng, p, 1, 5), 1)
        if np.linalg.cond(with_ones(Z)) < 300 and np.all(np.abs(Z.mean(axis=0)) > 0.3):
            return Z


def with_ones(Z: Matrix) -> Matrix:
    return np.column_stack([np.ones(len(Z)), Z])


def design(rng: Generator, n: int, k: int) -> Matrix:
    """Draw k columns, of which the first is ones."""
    return with_ones(features(rng, n, k - 1))


def response(rng: Generator, X: Matrix, noise: float = 1) -> Vector:
    """Draw an outcome that depends on every column, and whose mean is not near zero."""
    while True:
        y: Vector = np.round(X @ signed(rng, X.shape[1]) + rng.normal(0, noise, len(X)), 2)
        if abs(y.mean()) > 0.3:
            return y
