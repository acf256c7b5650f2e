"""Exercise 2: omitted-variable bias."""

import numpy as np
from numpy.random import Generator

from autograder.course import Arguments, Derivation, Function, Number, Theorem, Written
from reference.arrays import Matrix, Vector
from reference.least_squares import ols
from reference.omitted_variables import auxiliary, omitted_bias, wage_bias
from templates.draws import design, signed, size


def kept_and_omitted(rng: Generator, k1: int, k2: int) -> tuple[Matrix, Matrix]:
    X = design(rng, size(rng, 9, 12), k1 + k2)
    return X[:, :k1], X[:, k1:]


def one_at_a_time(X1: Matrix, X2: Matrix) -> Matrix:
    return X1.T @ X2 / np.diag(X1.T @ X1)[:, None]


def pairwise_slopes(X1: Matrix, X2: Matrix) -> Matrix:
    """Fit a simple regression on each control, and an intercept that matches the means."""
    controls = X1[:, 1:]
    slopes = one_at_a_time(controls - controls.mean(axis=0), X2)
    return np.vstack([X2.mean(axis=0) - controls.mean(axis=0) @ slopes, slopes])


delta = Function(auxiliary)


@delta.case
def one_omitted(rng: Generator) -> Arguments:
    """is right with one omitted column"""
    return kept_and_omitted(rng, size(rng, 3, 4), 1)


@delta.case
def several_omitted(rng: Generator) -> Arguments:
    """is right with several omitted columns"""
    return kept_and_omitted(rng, 4, size(rng, 2, 3))


@delta.case
def as_many_omitted(rng: Generator) -> Arguments:
    """is right with as many columns omitted as kept"""
    return kept_and_omitted(rng, 3, 3)


@delta.mistake
def reverses_the_regression(X1: Matrix, X2: Matrix) -> Matrix:
    """In the auxiliary regression, which columns are the outcome and which the predictors?"""
    return np.linalg.inv(X2.T @ X2) @ X2.T @ X1


@delta.mistake
def uses_pairwise_slopes(X1: Matrix, X2: Matrix) -> Matrix:
    """Does each of your slopes hold the other kept columns fixed?"""
    return pairwise_slopes(X1, X2)


@delta.mistake
def takes_one_column_at_a_time(X1: Matrix, X2: Matrix) -> Matrix:
    """The kept columns overlap. Can each have its coefficient without regard to the others?"""
    return one_at_a_time(X1, X2)


@delta.mistake
def uses_correlations(X1: Matrix, X2: Matrix) -> object:
    """If you measured an omitted column in other units, should the answer change? Would yours?"""
    return np.corrcoef(X1.T, X2.T)[: X1.shape[1], X1.shape[1] :]


@delta.mistake
def forgets_the_inverse(X1: Matrix, X2: Matrix) -> Matrix:
    """If every row were listed twice, should the coefficients change? Would yours?"""
    return X1.T @ X1 @ X1.T @ X2


@delta.mistake
def gives_cross_products(X1: Matrix, X2: Matrix) -> Matrix:
    """Those are sums of products. What turns them into regression coefficients?"""
    return X1.T @ X2


@delta.alternative
def explicit_inverse(X1: Matrix, X2: Matrix) -> Matrix:
    return np.linalg.inv(X1.T @ X1) @ X1.T @ X2


@delta.alternative
def pseudoinverse(X1: Matrix, X2: Matrix) -> Matrix:
    return np.linalg.pinv(X1) @ X2


bias = Function(omitted_bias)


@bias.case
def one_effect(rng: Generator) -> Arguments:
    """is right with one omitted column"""
    return *kept_and_omitted(rng, 3, 1), signed(rng, 1, 1.2, 3)


@bias.case
def several_effects(rng: Generator) -> Arguments:
    """is right with several omitted columns"""
    k2 = size(rng, 2, 3)
    return *kept_and_omitted(rng, 4, k2), signed(rng, k2, 1.2, 3)


@bias.case
def opposite_signs(rng: Generator) -> Arguments:
    """is right when a control's partial and pairwise slopes differ in sign"""
    while True:
        X1, X2 = kept_and_omitted(rng, 3, 1)
        if np.any((auxiliary(X1, X2) * pairwise_slopes(X1, X2))[1:] < 0):
            return X1, X2, signed(rng, 1, 1.2, 3)


@bias.mistake
def subtracts_the_wrong_way(X1: Matrix, X2: Matrix, beta2: Vector) -> Vector:
    """Which regression's coefficients are being subtracted from which?"""
    return -np.linalg.solve(X1.T @ X1, X1.T @ X2) @ beta2


@bias.mistake
def builds_on_pairwise_slopes(X1: Matrix, X2: Matrix, beta2: Vector) -> Vector:
    """Does the link between a kept column and an omitted one hold the other controls fixed?"""
    return pairwise_slopes(X1, X2) @ beta2


@bias.mistake
def leaves_out_beta2(X1: Matrix, X2: Matrix, beta2: Vector) -> Matrix:
    """If the omitted columns had no effect on y, what should the bias be? What is yours?"""
    return auxiliary(X1, X2)


@bias.mistake
def multiplies_entry_by_entry(X1: Matrix, X2: Matrix, beta2: Vector) -> Matrix:
    """Several omitted columns push on the same coefficient. Have you combined their effects?"""
    return auxiliary(X1, X2) * beta2


@bias.alternative
def regress_the_omitted_part(X1: Matrix, X2: Matrix, beta2: Vector) -> Vector:
    return np.linalg.lstsq(X1, X2 @ beta2, rcond=None)[0]


@bias.alternative
def short_less_long(X1: Matrix, X2: Matrix, beta2: Vector) -> Vector:
    return ols(X1, X1.sum(axis=1) + X2 @ beta2) - 1


wages = Number(wage_bias)


@wages.parameters
def population(rng: Generator) -> Arguments:
    # The least variances multiply to more than the greatest squared covariance.
    variances = size(rng, 45, 95) / 10, size(rng, 15, 35) / 10
    return size(rng, 5, 9) / 100, size(rng, 11, 29) / 100, *variances, size(rng, 11, 24) / 10


@wages.mistake
def gives_the_short_slope(b_s: float, b_a: float, var_s: float, var_a: float, cov: float) -> float:
    """Is that the slope that the short regression finds, or the amount by which it is off?"""
    return b_s + b_a * cov / var_s


@wages.mistake
def regresses_schooling_on_ability(
    b_s: float, b_a: float, var_s: float, var_a: float, cov: float
) -> float:
    """In the auxiliary regression, which variable is the predictor?"""
    return b_a * cov / var_a


@wages.mistake
def uses_the_correlation(b_s: float, b_a: float, var_s: float, var_a: float, cov: float) -> object:
    """Is the link from schooling to ability a correlation, or a regression slope?"""
    return b_a * cov / np.sqrt(var_s * var_a)


proof = Derivation(
    "ovb_proof",
    Theorem(
        symbols={
            "y": "n x 1",
            "X1": "n x k1",
            "X2": "n x k2",
            "b1": "k1 x 1",
            "b2": "k2 x 1",
            "r": "n x 1",
            "b_short": "k1 x 1",
            "D": "k1 x k2",
        },
        facts={
            "short_fit": "b_short = inv(X1.T @ X1) @ X1.T @ y",
            "long_fit": "y = X1 @ b1 + X2 @ b2 + r",
            "X1_perp_r": "X1.T @ r = 0",
            "def_D": "D = inv(X1.T @ X1) @ X1.T @ X2",
        },
        left="b_short",
        right="b1 + D @ b2",
    ),
    model="""
    b_short
    = inv(X1.T @ X1) @ X1.T @ y                                            by short_fit
    = inv(X1.T @ X1) @ X1.T @ (X1 @ b1 + X2 @ b2 + r)                      by long_fit
    = b1 + inv(X1.T @ X1) @ X1.T @ X2 @ b2 + inv(X1.T @ X1) @ X1.T @ r     by algebra
    = b1 + inv(X1.T @ X1) @ X1.T @ X2 @ b2                                 by X1_perp_r
    = b1 + D @ b2                                                          by def_D
    """,
)

penguin_reversal = Written(
    "penguin_reversal",
    model=r"""
    Species is omitted from the short regression. Gentoos have long bills, so the indicator of
    being a Gentoo rises with length ($\Delta > 0$); and at any given length their bills are much
    shallower ($\hat\beta_2 < 0$). The product is negative, and it outweighs the slope of about 0.2
    within species, leaving about −0.085. Neither slope is wrong: the long one compares birds of
    one species, and the short one is the best line for a bird whose species we do not know.
    """,
    rubric={
        "Gives both signs, and says that their product outweighs the slope within species": 1,
        "Says that the two slopes answer different questions": 1,
    },
)
