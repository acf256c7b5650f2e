"""Ridge regression: RSS + λ‖b‖², with a free intercept."""

import numpy as np

from reference.arrays import Matrix, Vector


def ridge(Z: Matrix, y: Vector, lam: float) -> tuple[float, Vector]:
    """Return (intercept, slopes) of the ridge fit: a single number, and shape (p,).

    Z: shape (n, p), features only, not centred. Do not rescale them. p may exceed n.
    y: shape (n,). lam: the penalty, 0 or more; it is 0 only if least squares has one solution.
    The loss is the plain RSS plus lam times the sum of the squared slopes.
    """
    # The free intercept puts the fit through the means, so centring takes it out of the problem.
    centre = Z.mean(axis=0)
    Zc, yc = Z - centre, y - y.mean()
    slopes = np.linalg.solve(Zc.T @ Zc + lam * np.eye(Z.shape[1]), Zc.T @ yc)
    return float(y.mean() - centre @ slopes), slopes


def ridge_fitted(U: Matrix, d: Vector, y: Vector, lam: float) -> Vector:
    """Return the ridge fit's fitted values, the intercept included, shape (n,).

    U, d: shapes (n, p) and (p,), from the thin SVD of the centred features. Every d is positive.
    y: shape (n,), not centred. lam: as in ridge.
    """
    coordinates = U.T @ (y - y.mean())
    kept = d**2 / (d**2 + lam)
    fitted: Vector = y.mean() + U @ (kept * coordinates)
    return fitted


def ridge_df(Z: Matrix, lam: float) -> float:
    """Return the effective degrees of freedom of the slopes, a single number.

    Z, lam: as in ridge. The intercept is not counted.
    """
    d = np.linalg.svd(Z - Z.mean(axis=0), compute_uv=False)
    # The trace adds up the eigenvalues, which are the shares kept of each direction.
    return float(np.sum(d**2 / (d**2 + lam)))


def budget_penalty(spread: float, slope: float, budget: float) -> float:
    """Return the penalty that shrinks one feature's least-squares slope to a squared budget."""
    # With one feature, the ridge slope is slope * spread / (spread + lam). The budget binds,
    # so set the size of that equal to the budget's square root.
    return float(spread * (abs(slope) / np.sqrt(budget) - 1))
