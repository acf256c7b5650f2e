"""Standard errors, t statistics and confidence intervals for least squares."""

import numpy as np
from scipy.special import stdtr, stdtrit

from reference.arrays import Matrix, Vector


def sigma2_hat(X: Matrix, y: Vector) -> float:
    """Return the unbiased estimate of the errors' variance, a single number.

    X: shape (n, k), with n > k. It already holds the column of ones, if there is one.
    y: shape (n,).
    """
    n, k = X.shape
    r = y - X @ np.linalg.lstsq(X, y, rcond=None)[0]
    # The normal equations put k constraints on r, so it varies in only n - k directions.
    return float(r @ r / (n - k))


def standard_errors(X: Matrix, y: Vector) -> Vector:
    """Return the standard error of each least-squares coefficient, shape (k,).

    X, y: as in sigma2_hat.
    """
    # Invert first, and only then take the diagonal: the other entries carry the correlations.
    covariance = sigma2_hat(X, y) * np.linalg.inv(X.T @ X)
    errors: Vector = np.sqrt(np.diag(covariance))
    return errors


def t_statistics(X: Matrix, y: Vector, null: Vector) -> Vector:
    """Return each coefficient's t statistic, positive if it is above its null value, shape (k,).

    X, y: as in sigma2_hat.
    null: shape (k,); the j-th hypothesis is that the j-th true coefficient equals null[j].
    """
    b = np.linalg.lstsq(X, y, rcond=None)[0]
    return (b - null) / standard_errors(X, y)


def confidence_intervals(X: Matrix, y: Vector, level: float) -> Matrix:
    """Return a two-sided interval for each coefficient, as rows (lower, upper), shape (k, 2).

    X, y: as in sigma2_hat.
    level: the probability with which each interval covers its coefficient, such as 0.95.
    """
    n, k = X.shape
    # Half of what is not covered lies in each tail. stdtrit(df, q) is stats.t.ppf(q, df).
    multiplier = stdtrit(n - k, (1 + level) / 2)
    margin = multiplier * standard_errors(X, y)
    b = np.linalg.lstsq(X, y, rcond=None)[0]
    return np.column_stack([b - margin, b + margin])


def miss_rate(n: int, p: int, z: float) -> float:
    """Return how often an estimate is over z standard errors out, with p features and n rows."""
    # The intercept costs a degree of freedom too. stdtr(df, t) is stats.t.cdf(t, df).
    return float(2 * stdtr(n - p - 1, -z))
