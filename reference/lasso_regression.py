"""The lasso: RSS / (2n) + λ‖b‖₁, with a free intercept."""

import numpy as np

from reference.arrays import Matrix, Vector


def soft_threshold(v: Vector, t: float) -> Vector:
    """Return S(v, t) for each entry of v, in the shape of v.

    v: a one-dimensional array, or a single number. t: a single number, 0 or more.
    """
    # Move each entry towards zero by t, and stop there.
    shrunk: Vector = np.sign(v) * np.maximum(np.abs(v) - t, 0)
    return shrunk


def lambda_max(Z: Matrix, y: Vector) -> float:
    """Return the smallest penalty at which every lasso slope is 0, a single number.

    Z: shape (n, p), features only, not centred. Do not rescale them. y: shape (n,).
    The loss is RSS / (2n) plus the penalty times the sum of the slopes' absolute values.
    """
    # With no slopes, the intercept is the mean of y. No feature may then pull harder than lam.
    pulls = Z.T @ (y - y.mean()) / len(y)
    return float(np.max(np.abs(pulls)))


def lasso(Z: Matrix, y: Vector, lam: float) -> tuple[float, Vector]:
    """Return (intercept, slopes) of the lasso fit: a single number, and shape (p,).

    Z, y and the loss: as in lambda_max. No column is constant, but two may be the same.
    lam: the penalty, positive. If several fits share the least loss, return any of them.
    """
    n, p = Z.shape
    centre = Z.mean(axis=0)
    Zc, residuals = Z - centre, y - y.mean()
    variances = np.mean(Zc**2, axis=0)
    slopes = np.zeros(p)
    for _ in range(10_000):
        before = slopes.copy()
        for j in range(p):
            # Take feature j out of the fit, choose its slope afresh, and put it back.
            partial = residuals + Zc[:, j] * slopes[j]
            slopes[j] = soft_threshold(Zc[:, j] @ partial / n, lam) / variances[j]
            residuals = partial - Zc[:, j] * slopes[j]
        if np.max(np.abs(slopes - before)) < 1e-8:
            return float(y.mean() - centre @ slopes), slopes
    raise ValueError("Coordinate descent did not settle. Try a larger penalty.")
