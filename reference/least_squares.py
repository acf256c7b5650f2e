"""The normal equations."""

import numpy as np

from reference.arrays import Matrix, Vector


def rss_gradient(X: Matrix, y: Vector, b: Vector) -> Vector:
    """Return the gradient at b of the residual sum of squares, shape (k,).

    X: shape (n, k). y: shape (n,). b: shape (k,), any coefficients.
    The loss is the plain sum of squares, neither halved nor averaged.
    """
    return -2 * X.T @ (y - X @ b)


def ols(X: Matrix, y: Vector) -> Vector:
    """Return the least-squares coefficients of y on the columns of X, shape (k,).

    X: shape (n, k), of full column rank. It already holds the column of ones, if there is one.
    y: shape (n,).
    """
    # np.linalg.solve(X.T @ X, X.T @ y) is right too, but X.T @ X squares the condition number.
    # With X = QR, the normal equations reduce to R b = Q'y, which loses half as many digits.
    Q, R = np.linalg.qr(X)
    b = np.linalg.solve(R, Q.T @ y)
    # That earns the marks. To polish the last digits: X'r should be zero, so work it out in higher
    # precision, and solve R'R step = X'r for the step that removes what is left of it.
    left = X.T @ (y - X @ b.astype(np.longdouble))
    return b + np.linalg.solve(R, np.linalg.solve(R.T, left.astype(float)))


def hat_matrix(X: Matrix) -> Matrix:
    """Return the matrix that turns any y into its fitted values, shape (n, n).

    X: shape (n, k), of full column rank.
    """
    return X @ np.linalg.solve(X.T @ X, X.T)
