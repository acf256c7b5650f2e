"""Turn what a student hands in into cells, statements and written answers, without running it."""

from autograder.submission.notebook import Cell, Notebook
from autograder.submission.unpacking import notebooks

__all__ = ["Cell", "Notebook", "notebooks"]
