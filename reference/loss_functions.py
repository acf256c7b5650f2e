"""Fits that minimise absolute and maximum error."""

import numpy as np
from scipy.optimize import linprog

from reference.arrays import Matrix, Vector


def best_constants(y: Vector) -> tuple[float, float, float]:
    """Return the best constant under (squared, absolute, maximum) error, in that order.

    y: shape (n,), in any order. n is odd, so that each answer is unique.
    """
    # Squares balance the residuals' sizes, and absolute values balance their signs.
    # The largest error is always at one of the two extremes, so we go half way between them.
    return float(np.mean(y)), float(np.median(y)), float(y.min() + y.max()) / 2


def lad_fit(X: Matrix, y: Vector) -> Vector:
    """Return coefficients that minimise the sum of the absolute residuals, shape (k,).

    X: shape (n, k). It already holds the column of ones, if there is one. y: shape (n,).
    """
    n, k = X.shape
    # The unknowns are b, then u and v. Only u and v cost anything, and only b may be negative.
    costs = np.concatenate([np.zeros(k), np.ones(2 * n)])
    bounds = [(None, None)] * k + [(0, None)] * (2 * n)
    equations = np.hstack([X, np.eye(n), -np.eye(n)])  # X b + u - v = y
    solution: Vector = linprog(costs, A_eq=equations, b_eq=y, bounds=bounds).x
    return solution[:k]


def boscovich_fit(x: Vector, y: Vector) -> tuple[float, float]:
    """Return (intercept, slope) of the line of least absolute error whose residuals sum to zero.

    x, y: shape (n,). There is no column of ones.
    """
    # The residuals sum to zero exactly when the line passes through the point of means.
    # Move the origin there, and only the slope is left to choose.
    centred = (x - x.mean())[:, np.newaxis]
    slope = lad_fit(centred, y - y.mean())[0]
    return float(y.mean() - slope * x.mean()), float(slope)


def minimax_fit(X: Matrix, y: Vector) -> Vector:
    """Return coefficients that minimise the largest absolute residual, shape (k,).

    X: shape (n, k). It already holds the column of ones, if there is one. y: shape (n,).
    """
    n, k = X.shape
    # The unknowns are b and then t, and only t costs anything.
    costs = np.append(np.zeros(k), 1)
    ones = np.ones((n, 1))
    # Each residual is held from both sides: X b - t <= y, and -X b - t <= -y.
    sides = np.block([[X, -ones], [-X, -ones]])
    limits = np.concatenate([y, -y])
    solution: Vector = linprog(costs, A_ub=sides, b_ub=limits, bounds=(None, None)).x
    return solution[:k]
