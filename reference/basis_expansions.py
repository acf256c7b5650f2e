"""New features made from old ones."""

import numpy as np

from reference.arrays import Matrix, Vector


def quadratic_features(Z: Matrix) -> Matrix:
    """Return the design of a full quadratic in the features, shape (n, (p + 1)(p + 2) / 2).

    Z: shape (n, p), features only. It is two-dimensional even if p = 1.
    The columns are ones, then the features, then their products in dictionary order.
    For three features a, b, c, that is 1, a, b, c, aa, ab, ac, bb, bc, cc.
    """
    n, p = Z.shape
    # Starting j at i takes each square once, and each pair once.
    products = [Z[:, i] * Z[:, j] for i in range(p) for j in range(i, p)]
    return np.column_stack([np.ones(n), Z, *products])


def spline_basis(x: Vector, knots: Vector) -> Matrix:
    """Return the truncated power basis of a cubic spline, shape (n, 4 + m).

    x: shape (n,), in any order. knots: shape (m,), increasing, with m at least 1.
    The columns are the powers 0 to 3 of x, then one for each knot, in the order given.
    """
    cubic = [x**power for power in range(4)]
    # Each of these is zero up to its knot, and sets off with no jump in slope or curvature.
    bends = [np.maximum(x - knot, 0) ** 3 for knot in knots]
    return np.column_stack(cubic + bends)
