"""The course's theorems and its worked example, each with a model derivation."""

from autograder.checking.derivation import Theorem
from autograder.course import Course, Derivation
from tests.running import ROOT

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

_QUESTIONS = (
    q for name in Course(ROOT).names() for q in Course(ROOT).load(name).questions.values()
)
MODELS = {"example": (EXAMPLE, EXAMPLE_MODEL)}
MODELS |= {q.name: (q.theorem, q.model) for q in _QUESTIONS if isinstance(q, Derivation)}

FWL, OPTIMAL_MODEL = MODELS["fwl_proof"][0], MODELS["optimal_model_proof"][0]
LEAST_SQUARES, LEAST_SQUARES_MODEL = MODELS["least_squares_proof"]
