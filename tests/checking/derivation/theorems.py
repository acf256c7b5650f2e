"""Theorems, each with a model derivation."""

from autograder.checking.derivation import Theorem

# A worked example: the residuals are orthogonal to the fitted values.
EXAMPLE = Theorem(
    symbols={"X": "n x k", "b_hat": "k x 1", "y_hat": "n x 1", "r": "n x 1"},
    facts={"def_y_hat": "y_hat = X @ b_hat", "normal_equations": "X.T @ r = 0"},
    left="y_hat.T @ (y_hat + r)",
    right="y_hat.T @ y_hat",
)
EXAMPLE_MODEL = """
y_hat.T @ (y_hat + r)
= y_hat.T @ y_hat + y_hat.T @ r          by algebra
= y_hat.T @ y_hat + b_hat.T @ X.T @ r    by def_y_hat
= y_hat.T @ y_hat                        by normal_equations
"""

OPTIMAL_MODEL = Theorem(
    symbols={
        "Y": "random",
        "f": "function of X",
        "m": "function of X",
        "Z": "any random",
        "g": "any function of X",
    },
    facts={
        "tower": "E(E(Z | X)) = E(Z)",
        "pull_out": "E(g * Z | X) = g * E(Z | X)",
        "def_m": "m = E(Y | X)",
    },
    left="E((Y - f)**2)",
    right="E((Y - m)**2) + E((m - f)**2)",
)
OPTIMAL_MODEL_MODEL = """
E((Y - f)**2)
= E((Y - m)**2) + E((m - f)**2) + 2 * E((m - f) * (Y - m))           by algebra
= E((Y - m)**2) + E((m - f)**2) + 2 * E(E((m - f) * (Y - m) | X))    by tower
= E((Y - m)**2) + E((m - f)**2) + 2 * E((m - f) * (E(Y | X) - m))    by pull_out
= E((Y - m)**2) + E((m - f)**2)                                      by def_m
"""

OVB = Theorem(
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
)
OVB_MODEL = """
b_short
= inv(X1.T @ X1) @ X1.T @ y                                            by short_fit
= inv(X1.T @ X1) @ X1.T @ (X1 @ b1 + X2 @ b2 + r)                      by long_fit
= b1 + inv(X1.T @ X1) @ X1.T @ X2 @ b2 + inv(X1.T @ X1) @ X1.T @ r     by algebra
= b1 + inv(X1.T @ X1) @ X1.T @ X2 @ b2                                 by X1_perp_r
= b1 + D @ b2                                                          by def_D
"""

LEAST_SQUARES = Theorem(
    symbols={"X": "n x k", "y": "n x 1", "b": "k x 1", "b_hat": "k x 1", "r": "n x 1"},
    facts={"def_r": "r = y - X @ b_hat", "normal_equations": "X.T @ r = 0"},
    left="(y - X @ b).T @ (y - X @ b)",
    right="r.T @ r + (X @ (b_hat - b)).T @ (X @ (b_hat - b))",
)
LEAST_SQUARES_MODEL = """
(y - X @ b).T @ (y - X @ b)
= (r + X @ (b_hat - b)).T @ (r + X @ (b_hat - b))         by def_r
= r.T @ r + (X @ (b_hat - b)).T @ (X @ (b_hat - b))
    + 2 * (b_hat - b).T @ X.T @ r                         by algebra
= r.T @ r + (X @ (b_hat - b)).T @ (X @ (b_hat - b))       by normal_equations
"""

FWL = Theorem(
    symbols={
        "y": "n x 1",
        "X1": "n x k",
        "x2": "n x 1",
        "b1": "k x 1",
        "b2": "scalar",
        "r": "n x 1",
        "M": "n x n",
    },
    facts={
        "full_fit": "y = X1 @ b1 + x2 * b2 + r",
        "M_kills_X1": "M @ X1 = 0",
        "M_fixes_r": "M @ r = r",
        "x2_perp_r": "x2.T @ r = 0",
        "symmetric": "M.T = M",
        "idempotent": "M @ M = M",
    },
    left="(M @ x2).T @ y",
    right="(M @ x2).T @ (M @ x2) * b2",
)
FWL_MODEL = """
(M @ x2).T @ y
= x2.T @ M @ y                            by symmetric
= x2.T @ M @ (X1 @ b1 + x2 * b2 + r)      by full_fit
= x2.T @ M @ x2 * b2 + x2.T @ M @ r       by M_kills_X1
= x2.T @ M @ x2 * b2 + x2.T @ r           by M_fixes_r
= x2.T @ M @ x2 * b2                      by x2_perp_r
= x2.T @ M @ M @ x2 * b2                  by idempotent
= (M @ x2).T @ (M @ x2) * b2              by symmetric
"""

GAUSS_MARKOV = Theorem(
    symbols={"X": "n x k", "C": "k x n", "G": "k x n"},
    facts={"def_G": "G = C - inv(X.T @ X) @ X.T", "unbiased": "C @ X = I"},
    left="C @ C.T",
    right="inv(X.T @ X) + G @ G.T",
)
GAUSS_MARKOV_MODEL = """
C @ C.T
= (inv(X.T @ X) @ X.T + G) @ (inv(X.T @ X) @ X.T + G).T                by def_G
= inv(X.T @ X) + G @ G.T
    + G @ X @ inv(X.T @ X) + inv(X.T @ X) @ (G @ X).T                  by algebra
= inv(X.T @ X) + G @ G.T
    + (C @ X - I) @ inv(X.T @ X) + inv(X.T @ X) @ (C @ X - I).T        by def_G
= inv(X.T @ X) + G @ G.T                                               by unbiased
"""

RIDGE = Theorem(
    symbols={
        "X": "n x k",
        "y": "n x 1",
        "lambda": "scalar",
        "b": "k x 1",
        "b_hat": "k x 1",
        "r": "n x 1",
    },
    facts={"def_r": "r = y - X @ b_hat", "ridge_equations": "X.T @ r = lambda * b_hat"},
    left="(y - X @ b).T @ (y - X @ b) + lambda * b.T @ b",
    right="r.T @ r + lambda * b_hat.T @ b_hat"
    " + (b_hat - b).T @ (X.T @ X + lambda * I) @ (b_hat - b)",
)
RIDGE_MODEL = """
(y - X @ b).T @ (y - X @ b) + lambda * b.T @ b
= (r + X @ (b_hat - b)).T @ (r + X @ (b_hat - b)) + lambda * b.T @ b    by def_r
= r.T @ r + lambda * b_hat.T @ b_hat
    + (b_hat - b).T @ (X.T @ X + lambda * I) @ (b_hat - b)
    + 2 * (b_hat - b).T @ (X.T @ r - lambda * b_hat)                    by algebra
= r.T @ r + lambda * b_hat.T @ b_hat
    + (b_hat - b).T @ (X.T @ X + lambda * I) @ (b_hat - b)              by ridge_equations
"""

MODELS = {
    "example": (EXAMPLE, EXAMPLE_MODEL),
    "optimal_model_proof": (OPTIMAL_MODEL, OPTIMAL_MODEL_MODEL),
    "ovb_proof": (OVB, OVB_MODEL),
    "least_squares_proof": (LEAST_SQUARES, LEAST_SQUARES_MODEL),
    "fwl_proof": (FWL, FWL_MODEL),
    "gauss_markov_proof": (GAUSS_MARKOV, GAUSS_MARKOV_MODEL),
    "ridge_proof": (RIDGE, RIDGE_MODEL),
}
