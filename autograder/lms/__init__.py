"""Each LMS's downloads and sheets: work and people in, marks and feedback out."""

from autograder.lms.reception import Intake, intake
from autograder.lms.sheets import read_roster
from autograder.lms.upload import Exported, export

__all__ = ["Exported", "Intake", "export", "intake", "read_roster"]
