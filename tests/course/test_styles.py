"""Every right answer earns full marks, however it is written.

The answers were written by a model from the student's notebook alone, before it saw any marks.
If one loses a mark though it is right, mend the grader, not the answer.
"""

import pytest

from tests.course.styles import ROUTES, STYLES
from tests.running import filled, grades, seminar

POINTS = {
    "cef": 1,
    "risk": 1,
    "risk_parts": 2,
    "line_excess_risk": 1,
    "optimal_model_proof": 2,
    "auxiliary": 1,
    "omitted_bias": 1,
    "wage_bias": 1,
    "ovb_proof": 2,
    "rss_gradient": 1,
    "ols": 2,
    "hat_matrix": 1,
    "least_squares_proof": 2,
    "residualise": 1,
    "fwl": 2,
    "fwl_se": 2,
    "fwl_proof": 2,
}


def answers(style):
    """Return a style's cells, with the routes dealt out to the styles in turn."""
    turn = list(STYLES).index(style)
    proofs = {
        name: f'{name} = """{routes[turn % len(routes)]}"""' for name, routes in ROUTES.items()
    }
    return STYLES[style] | proofs


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    course = tmp_path_factory.mktemp("styles") / "course"
    handed_in = tmp_path_factory.mktemp("handed_in")
    seminar("init", course)
    for style in STYLES:
        notebook = filled("assignments/regression.ipynb", **answers(style))
        (handed_in / f"{style}.ipynb").write_bytes(notebook)
    seminar("grade", "regression", handed_in, cwd=course)
    return grades(course / "private" / "regression")


@pytest.mark.parametrize("style", STYLES)
def test_a_right_style_earns_full_marks(marks, style):
    earned = {name: float(marks[style][name]) for name in POINTS}
    assert earned == POINTS
    assert sum(earned.values()) == 25
