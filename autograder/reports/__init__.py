"""Each student's feedback, the class report and grades.csv."""

from autograder.reports import briefing
from autograder.reports.pages import feedback_page, report_page
from autograder.reports.publishing import publish

__all__ = ["briefing", "feedback_page", "publish", "report_page"]
