"""The pinball loss, and the quantiles that minimise it."""

import numpy as np
from scipy.optimize import linprog

from reference.arrays import Matrix, Vector


def pinball(y: Vector, predicted: Vector, tau: float) -> float:
    """Return the mean pinball loss of the predictions, a single number.

    y, predicted: shape (n,). tau: the quantile's level, strictly between 0 and 1.
    """
    r = y - predicted
    return float(np.mean(np.where(r >= 0, tau * r, (tau - 1) * r)))


def conditional_quantile(P: Matrix, ys: Vector, tau: float) -> Vector:
    """Return the tau-quantile of Y at each value of X, shape (a,). Each is one of the ys.

    P: shape (a, b); P[i, j] is the joint probability of the i-th x and of Y = ys[j].
       Every x has a positive probability.
    ys: shape (b,), the values of Y, in increasing order. tau: strictly between 0 and 1.
    """
    # cdf[i, j] is the probability that Y <= ys[j], given the i-th x.
    cdf = np.cumsum(P, axis=1) / P.sum(axis=1, keepdims=True)
    # In a row of True and False, argmax finds the first True.
    quantiles: Vector = ys[np.argmax(cdf >= tau, axis=1)]
    return quantiles


def quantile_fit(X: Matrix, y: Vector, tau: float) -> Vector:
    """Return coefficients that minimise the pinball loss at level tau, shape (k,).

    X: shape (n, k). It already holds the column of ones. y: shape (n,).
    tau: strictly between 0 and 1.
    """
    n, k = X.shape
    # As for absolute error, each residual is u - v. Now u, the part above the fit, costs tau,
    # and v, the part below, costs 1 - tau.
    costs = np.concatenate([np.zeros(k), np.full(n, tau), np.full(n, 1 - tau)])
    bounds = [(None, None)] * k + [(0, None)] * (2 * n)
    equations = np.hstack([X, np.eye(n), -np.eye(n)])
    solution: Vector = linprog(costs, A_eq=equations, b_eq=y, bounds=bounds).x
    return solution[:k]
