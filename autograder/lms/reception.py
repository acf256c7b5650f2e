"""Take in one run's downloads and sheets."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.directory import Directory, loosely
from autograder.lms.downloads import Reader
from autograder.lms.enrolment import Enrolment
from autograder.lms.register import Register
from autograder.lms.sheets import read_sheet
from autograder.records import Entry, Person


@dataclass(frozen=True)
class Intake:
    people: list[Person]  # everybody, in full
    entries: list[Entry]  # this run's work, one for each student at most
    notices: list[str]


@contextmanager
def intake(
    paths: Sequence[Path],
    sheets: Sequence[Path],
    known: Sequence[Person],
    timezone: str | None,
    *,
    assignment: str = "",
) -> Iterator[Intake]:
    """Read downloads and sheets. The entries can be read until the block ends.

    `assignment` is the assignment's name, which tells its files from its students.
    """
    tables = [read_sheet(sheet) for sheet in sheets]
    official = [sheet for sheet in tables if sheet.system]
    directory = Directory(known)
    listed = {
        loosely(key)
        for t in tables
        for r in t.rows
        for key in (r.id, r["email"], *r.aliases)
        if key
    }
    with ExitStack() as stack:
        reader = Reader(
            stack,
            lambda name: loosely(name) in listed or bool(directory.find(name)),
            assignment,
            {sheet.resolve() for sheet in sheets},
        )
        register = Register(known, reader.notices)
        enrolment = Enrolment(register, ZoneInfo(timezone) if timezone else None)
        for sheet in official:
            enrolment.introduce(sheet)
        register.receive(reader.read(paths), timed=any(t.system == "moodle" for t in official))
        for sheet in official:
            enrolment.read_lms(sheet, assignment)
        for sheet in tables:
            if not sheet.system:
                enrolment.read_list(sheet)
        yield Intake(list(register.people.values()), register.entries(), register.notices)
