"""Principal components, low-rank approximation and regression on components."""

import numpy as np

from reference.arrays import Matrix, Vector


def covariance(Z: Matrix) -> Matrix:
    """Return the covariance matrix of the columns of Z, with divisor n, shape (p, p).

    Z: shape (n, p), a row for each observation. It is not centred, and has no column of ones.
    """
    centred: Matrix = Z - Z.mean(axis=0)
    return centred.T @ centred / len(Z)


def pca(Z: Matrix, m: int) -> tuple[Matrix, Vector]:
    """Return (V, variances) for the first m principal components, largest variance first.

    Z: shape (n, p), not centred. Do not rescale its columns. m: from 1 to p, and less than n.
    V: shape (p, m); each column is a direction of length 1, and may have either sign.
    variances: shape (m,), those of the components, with divisor n.
    """
    # The eigenvectors of the covariance matrix are right too, but forming it loses digits.
    _, d, Vt = np.linalg.svd(Z - Z.mean(axis=0), full_matrices=False)
    # NumPy returns V transposed, with the singular values already in decreasing order.
    return Vt[:m].T, d[:m] ** 2 / len(Z)


def component_scores(Z: Matrix, V: Matrix, Z_new: Matrix) -> Matrix:
    """Return the value of each component at each row of Z_new, shape (rows, m).

    Z: shape (n, p), the data in which the directions V, shape (p, m), were found.
    Z_new: shape (rows, p), in the same units as Z. Neither is centred.
    """
    # The origin belongs to the fit, as the directions do, so it comes from Z.
    scores: Matrix = (Z_new - Z.mean(axis=0)) @ V
    return scores


def first_share(sd_length: float, sd_mass: float, correlation: float) -> float:
    """Return the first component's share of the total variance of two variables."""
    a, b, c = sd_length**2, sd_mass**2, correlation * sd_length * sd_mass
    # The eigenvalues of [[a, c], [c, b]] lie either side of (a + b) / 2, and add up to a + b.
    largest = (a + b) / 2 + np.hypot((a - b) / 2, c)
    return float(largest / (a + b))


def low_rank(Z: Matrix, m: int) -> Matrix:
    """Return Z as rebuilt from its column means and first m components, shape (n, p).

    Z: shape (n, p), not centred. It may have more columns than rows.
    m: at least 1, and less than both n and p.
    """
    means: Vector = Z.mean(axis=0)
    U, d, Vt = np.linalg.svd(Z - means, full_matrices=False)
    # Multiplying by d scales each column of U, as the diagonal matrix D would.
    kept: Matrix = (U[:, :m] * d[:m]) @ Vt[:m]
    return means + kept


def components_needed(d: Vector, share: float) -> int:
    """Return the fewest components that hold at least this share of the total variance.

    d: shape (p,), all the singular values of the centred data, in decreasing order.
    share: strictly between 0 and 1.
    """
    held = np.cumsum(d**2) / np.sum(d**2)
    # held[0] is the share of one component, so the count is one more than the position.
    return int(np.argmax(held >= share)) + 1


def pcr_fitted(U: Matrix, y: Vector, m: int) -> Vector:
    """Return the fitted values of y on an intercept and the first m components, shape (n,).

    U: shape (n, p), from the thin SVD of the centred features.
    y: shape (n,), not centred. m: from 1 to p.
    """
    # The columns of U are orthogonal to each other and to the ones, so each is fitted alone.
    # They have length 1, so each coefficient is just an inner product.
    kept = U[:, :m]
    return float(y.mean()) + kept @ (kept.T @ y)


def pcr(Z: Matrix, y: Vector, m: int) -> tuple[float, Vector]:
    """Return (intercept, slopes) from regressing y on the first m principal components of Z.

    Z: shape (n, p), not centred. Do not rescale its columns. y: shape (n,).
    m: from 1 to p, and less than n.
    slopes: shape (p,), so that intercept + Z @ slopes gives the fitted values.
    """
    V, variances = pca(Z, m)
    scores = component_scores(Z, V, Z)
    # The components are uncorrelated, so each has the slope of a simple regression.
    theta = scores.T @ y / len(y) / variances
    # The fit is mean(y) + (Z - means) @ V @ theta. Collect the terms in Z.
    slopes = V @ theta
    return float(y.mean() - Z.mean(axis=0) @ slopes), slopes
