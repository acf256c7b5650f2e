import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog, minimize
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.svm import SVC, SVR

from reference.kernels import gaussian_kernel, quadratic_map
from reference.margins import (
    eps_loss,
    hard_margin,
    margin,
    score_by_hand,
    slacks,
    soft_margin,
    svr_fit,
)
from templates.svm import hard_margin as hard
from templates.svm import soft_margin as soft
from templates.svm import tubes
from templates.svm.classes import separable
from tests.reference.methods import lost_marks

SEEDS = 10


@pytest.fixture(params=range(5))
def rng(request):
    return np.random.default_rng(request.param)


def parts(fitted):
    return fitted.intercept_[0], fitted.coef_[0]


def least_slacks(*floors):
    """Solve for the least slacks that are 0 or more and reach every floor."""
    n = len(floors[0])
    return linprog(np.ones(n), -np.vstack([np.eye(n)] * len(floors)), -np.concatenate(floors)).x


def test_the_margin_is_the_distance_to_the_nearest_projection(rng):
    Z, y, b, w = separable(rng, 12, 3)
    moves = np.linalg.lstsq(w[None], -(b + Z @ w)[None], rcond=None)[0]
    distances = np.linalg.norm(moves, axis=0)
    assert_allclose(margin(Z, y, b, w), distances.min())
    assert_allclose(margin(Z, -y, b, w), -distances.max())


def test_the_hard_margin_agrees_with_scikit_learn(rng):
    Z, y, _, _ = separable(rng, 30, 3)
    b, w = hard_margin(Z, y)
    expected = parts(SVC(kernel="linear", C=1e6, tol=1e-8).fit(Z, y))
    assert_allclose(np.append(b, w), np.append(*expected), atol=1e-4)
    assert_allclose(margin(Z, y, b, w), 1 / np.linalg.norm(w))


def test_overlapping_classes_have_no_hard_margin(rng):
    with pytest.raises(ValueError, match="soft margin"):
        hard_margin(*soft.overlapping(rng, 12, 2))


def test_the_score_by_hand_agrees_with_scikit_learn(rng):
    negatives, positives, z = hard.points_on_a_line(rng)
    points = np.append(negatives, positives)[:, None]
    fitted = SVC(kernel="linear", C=1e6, tol=1e-8).fit(points, np.repeat([-1, 1], 3))
    assert_allclose(score_by_hand(negatives, positives, z), fitted.decision_function([[z]]), 1e-5)


def test_the_losses_are_the_least_slack_that_the_constraints_allow(rng):
    Z, y, b, w = soft.mixed(rng, 12, 3)
    assert_allclose(slacks(Z, y, b, w), least_slacks(1 - y * (b + Z @ w)), atol=1e-9)
    y, fitted = rng.normal(size=(2, 12))
    assert_allclose(
        eps_loss(y, fitted, 0.6), least_slacks(y - fitted - 0.6, fitted - y - 0.6).sum()
    )


@pytest.mark.parametrize("C", [0.05, 1, 8])
def test_the_soft_margin_agrees_with_scikit_learn(rng, C):
    Z, y = soft.overlapping(rng, 25, 3)
    b, w = soft_margin(Z, y, C)
    expected = parts(SVC(kernel="linear", C=C, tol=1e-8).fit(Z, y))
    assert_allclose(w, expected[1], atol=1e-4)
    assert_allclose(w @ w / 2 + C * slacks(Z, y, b, w).sum(), soft.cost(expected, Z, y, C), 1e-5)


@pytest.mark.parametrize("C", [0.05, 1, 8])
def test_the_regression_agrees_with_scikit_learn(rng, C):
    Z, y = tubes.scattered(rng, 20, 3)
    b, w = svr_fit(Z, y, C, 0.4)
    expected = parts(SVR(kernel="linear", C=C, epsilon=0.4, tol=1e-8).fit(Z, y))
    assert_allclose(w, expected[1], atol=1e-4)
    cost = w @ w / 2 + C * eps_loss(y, b + Z @ w, 0.4)
    assert_allclose(cost, tubes.cost(expected, Z, y, C, 0.4), 1e-5)


def test_the_kernels_agree_with_scikit_learn(rng):
    A, B = rng.normal(1, 2, (5, 2)), rng.normal(size=(7, 2))
    assert_allclose(quadratic_map(A) @ quadratic_map(B).T, polynomial_kernel(A, B, 2, gamma=1))
    assert_allclose(gaussian_kernel(A, B, 0.3), rbf_kernel(A, B, 0.3))


def as_taught(Z, spare, C, holds):
    """Call SLSQP as the notebook says to: from zeros, with no derivatives."""
    k = Z.shape[1] + 1
    v = minimize(
        lambda v: v[1:k] @ v[1:k] / 2 + C * v[k:].sum(),
        np.zeros(k + spare),
        constraints={
            "type": "ineq",
            "fun": lambda v: np.append(holds(v[0] + Z @ v[1:k], v[k:]), v[k:]),
        },
        method="SLSQP",
        options={"maxiter": 1000},
    ).x
    return v[0], v[1:k]


HARD = {
    "scikit-learn": lambda Z, y: parts(SVC(kernel="linear", C=1e6).fit(Z, y)),
    "scipy": lambda Z, y: as_taught(Z, 0, 0, lambda f, _: y * f - 1),
}
SOFT = {
    "scikit-learn": lambda Z, y, C: parts(SVC(kernel="linear", C=C).fit(Z, y)),
    "scipy": lambda Z, y, C: as_taught(Z, len(y), C, lambda f, slack: y * f - 1 + slack),
}
TUBE = {
    "scikit-learn": lambda Z, y, C, eps: parts(SVR(kernel="linear", C=C, epsilon=eps).fit(Z, y)),
    "scipy": lambda Z, y, C, eps: as_taught(
        Z, 2 * len(y), C, lambda f, slack: eps + slack - np.append(y - f, f - y)
    ),
    "scipy, with one slack for each point": lambda Z, y, C, eps: as_taught(
        Z, len(y), C, lambda f, slack: eps + slack - [y - f, f - y]
    ),
}


@pytest.mark.parametrize("method", HARD)
def test_libraries_earn_the_marks_for_the_hard_margin(method):
    assert not lost_marks(hard.fit, HARD[method], SEEDS)


@pytest.mark.parametrize("method", SOFT)
def test_libraries_earn_the_marks_for_the_soft_margin(method):
    assert not lost_marks(soft.fit, SOFT[method], SEEDS)


@pytest.mark.parametrize("method", TUBE)
def test_libraries_earn_the_marks_for_the_regression(method):
    assert not lost_marks(tubes.fit, TUBE[method], SEEDS)
