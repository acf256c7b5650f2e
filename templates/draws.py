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


def heavy_tailed(rng: Generator, n: int, k: int) -> tuple[Matrix, Vector]:
    """Draw (X, y) with skewed errors, conditioned well enough for a general-purpose minimiser."""
    while True:
        Z = rng.normal(size=(n, k - 1)) * rng.uniform(0.7, 2, k - 1) + signed(rng, k - 1, 0.4, 1.2)
        X = with_ones(np.round(Z, 1))
        if np.linalg.cond(X) < 8:
            return X, np.round(X @ signed(rng, k) + rng.lognormal(0.5, 1, n) - 2, 2)


def mild_features(rng: Generator, n: int, p: int) -> Matrix:
    """Draw features so well conditioned that an iterative fit may stop by a loose rule."""
    while True:
        shared = rng.normal(size=(n, 1)) * signed(rng, p, 0.4, 0.8)
        raw = (shared + rng.normal(size=(n, p))) * rng.uniform(0.6, 1.6, p)
        Z: Matrix = np.round(raw - raw.mean(axis=0) + signed(rng, p, 0.4, 1.2), 1)
        if np.linalg.cond(with_ones(Z)) <= 10:
            return Z
