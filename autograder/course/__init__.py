"""A course on disk, and the names with which an author writes its questions."""

from autograder.checking.derivation import Theorem
from autograder.course.folder import Assignment, Course
from autograder.course.questions import Arguments, Derivation, Function, Number, Question, Written

__all__ = [
    "Arguments",
    "Assignment",
    "Course",
    "Derivation",
    "Function",
    "Number",
    "Question",
    "Theorem",
    "Written",
]
