"""A second way to minimise a loss that is linear on each side of zero."""

from itertools import combinations

import numpy as np

from reference.arrays import Matrix, Vector


def exact_fits(X: Matrix, y: Vector) -> Matrix:
    """Return every fit that passes through k of the points, as rows. One of them is the best."""
    rows = np.array(list(combinations(range(len(y)), X.shape[1])))
    rows = rows[np.abs(np.linalg.det(X[rows])) > 1e-9]
    return np.linalg.solve(X[rows], y[rows, np.newaxis])[..., 0]
