"""The Frisch–Waugh–Lovell theorem."""

import numpy as np

from reference.arrays import Matrix, Vector
from reference.least_squares import ols


def residualise(X1: Matrix, v: Vector) -> Vector:
    """Return what is left of v after regressing it on X1, shape (n,).

    X1: shape (n, k1). It already holds the column of ones.
    v: shape (n,).
    """
    # This is M1 @ v, without building the n by n matrix M1.
    return v - X1 @ ols(X1, v)


def fwl(X1: Matrix, x2: Vector, y: Vector) -> tuple[Vector, Vector, float]:
    """Return (x_tilde, y_tilde, slope), with shapes (n,), (n,) and a single number.

    X1: shape (n, k1), the controls, the column of ones among them. x2, y: shape (n,).
    slope is the coefficient on x2 in the regression of y on X1 and x2 together.
    """
    x_tilde = residualise(X1, x2)
    y_tilde = residualise(X1, y)
    return x_tilde, y_tilde, float(x_tilde @ y_tilde / (x_tilde @ x_tilde))


def fwl_se(x_tilde: Vector, y_tilde: Vector, k1: int) -> float:
    """Return the standard error of x2's coefficient in the full regression.

    x_tilde, y_tilde: shape (n,), what is left of x2 and y after regressing each on X1.
    k1: the number of columns of X1, the intercept included.
    """
    spread = x_tilde @ x_tilde
    residuals = y_tilde - x_tilde * (x_tilde @ y_tilde) / spread
    # The full regression fitted k1 + 1 coefficients, though only one is in sight here.
    variance = residuals @ residuals / (len(residuals) - k1 - 1)
    return float(np.sqrt(variance / spread))
