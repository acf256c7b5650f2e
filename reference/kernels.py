"""Kernels: inner products of features that need never be computed."""

import numpy as np

from reference.arrays import Matrix


def quadratic_map(Z: Matrix) -> Matrix:
    """Return six features for each row, whose inner products are the quadratic kernel.

    Z: shape (n, 2). The result has shape (n, 6), and its columns may come in any order.
    """
    s, t = Z.T
    # (1 + ss' + tt')^2 = 1 + 2ss' + 2tt' + s^2 s'^2 + 2 st s't' + t^2 t'^2.
    # Each 2 is shared between the two points, so each takes its square root.
    root = np.sqrt(2)
    return np.column_stack([np.ones(len(Z)), root * s, root * t, s**2, root * s * t, t**2])


def gaussian_kernel(A: Matrix, B: Matrix, gamma: float) -> Matrix:
    """Return the Gaussian kernel between each row of A and each row of B, shape (n, m).

    A: shape (n, p). B: shape (m, p).
    gamma: positive. It multiplies the squared Euclidean distance, with no other factor.
    """
    # differences[i, j] is the vector A[i] - B[j].
    differences = A[:, np.newaxis, :] - B[np.newaxis, :, :]
    kernel: Matrix = np.exp(-gamma * np.sum(differences**2, axis=2))
    return kernel
