"""Fill in an LMS's own sheet, and pack the feedback as that LMS takes it back."""

import csv
import html
import io
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder import files
from autograder.errors import SeminarError
from autograder.lms.cells import Grid, day_comes_first, fold, read_number, read_time
from autograder.lms.facts import NO
from autograder.lms.layouts import CARRIERS
from autograder.lms.matching import match, moodle_teams, require_someone, without_members
from autograder.lms.sheets import Row, Sheet, read_sheet
from autograder.records import Outline, Person, Standing

Feedback = Callable[[Standing], str]


@dataclass(frozen=True)
class Exported:
    sheet: Path
    archive: Path | None
    filled: int
    left_out: list[tuple[str, str]]  # who, and why
    steps: list[str]  # how to upload, in order


def export(
    outline: Outline,
    standings: Sequence[Standing],
    sheet: Path,
    out: Path,
    *,
    auto_only: bool,
    feedback: Feedback,
) -> Exported:
    """Write a copy of `sheet` that holds every known mark and no other row, and the feedback."""
    table = read_sheet(sheet)
    if not table.system:
        raise SeminarError(
            f"{sheet.name} is neither Moodle's grading worksheet nor Canvas's gradebook. "
            "Download one of those, or use grades.csv."
        )
    points = outline.points(auto_only=auto_only)
    if points <= 0:
        raise SeminarError(f"{outline.name} has no points to export. Check its questions.")
    people = without_members(standing.person for standing in standings)
    lms = _Moodle(table, people) if table.system == "moodle" else _Canvas(table, outline)
    by_student = {standing.person.student: standing for standing in standings}
    matches = match(table, people)
    require_someone(table, matches, people)

    marks: list[tuple[Row, str]] = []
    pages: dict[str, Standing] = {}
    left_out, unreached = [], []
    for row, found in matches:
        who = _who(row.id, row.name)
        if len(found) != 1:
            left_out.append((who, "the ids fit several people" if found else "nothing was graded"))
            continue
        standing = by_student[found[0].student]
        awarded = standing.awarded(outline, auto_only=auto_only)
        if standing.person.excused and table.system == "canvas":
            marks.append((row, "EX"))
        elif why := _withheld(standing, awarded) or lms.locked(row):
            left_out.append((who, why))
        elif awarded is not None:
            maximum = lms.maximum(row)
            marks.append((row, _number(min(round(awarded / points * maximum, 2), maximum))))
            if name := lms.address(row, standing.person):
                pages[name] = standing
            elif standing.status != "missing":
                unreached.append(who)
    listed = {person.student for _, found in matches for person in found}
    left_out += [
        (_who(p.student, p.name), "not in this sheet") for p in people if p.student not in listed
    ]

    # Named after the sheet, so that neither can be the sheet itself.
    filled, archive = out / f"{sheet.stem}-filled.csv", out / f"{sheet.stem}-feedback.zip"
    _write(filled, lms.grid(marks), archive, pages, feedback, lms)
    steps = [lms.sheet_step(filled)] if marks else []
    steps += [lms.archive_step(archive)] if pages else []
    if unreached:
        steps.append(f"Send these their feedback pages yourself: {', '.join(unreached)}.")
    steps += [lms.last_step] if marks else []
    return Exported(filled, archive if pages else None, len(marks), left_out, steps)


def _who(student: str, name: str) -> str:
    return f"{name} ({student})" if name and name != student else student


def _number(value: float) -> str:
    return f"{value:.2f}" if value == round(value, 2) else f"{value:.5f}"


def _withheld(standing: Standing, awarded: float | None) -> str:
    """Say why a student's mark stays out of the sheet, if it does."""
    if standing.person.excused:
        return "excused"
    if standing.status == "attention":
        return f"needs attention: {' '.join(standing.notes)}".rstrip(": ")
    if awarded is not None:
        return ""
    if standing.status == "missing":
        return "handed nothing in, and has not been given 0"
    if standing.auto_total is not None:
        return "written answers are not marked yet"
    return "the mark is not known"


def _as_text(cell: str) -> str:
    """Keep a cell from running as a formula, or from escaping its quotes in Moodle's reader."""
    return re.sub(r"^(?=[=+@-].)", "'", cell.replace("\\", "/"))


def _write(
    filled: Path,
    grid: Grid,
    archive: Path,
    pages: dict[str, Standing],
    feedback: Feedback,
    lms: "_Moodle | _Canvas",
) -> None:
    """Replace the sheet and the archive together, or neither."""
    try:
        with files.replacing(filled) as draft:
            with draft.open("w", encoding=lms.encoding, newline="") as stream:
                csv.writer(stream).writerows(grid)
            if not pages:
                archive.unlink(missing_ok=True)  # an earlier export's would not fit this sheet
                return
            with files.replacing(archive) as part, ZipFile(part, "w", ZIP_DEFLATED) as packed:
                for name, standing in pages.items():
                    packed.writestr(name, _wrapped(feedback(standing), Path(name).suffix))
    except OSError as error:
        raise SeminarError(
            f"{filled.parent} cannot be written to: {error.strerror}. Choose another --out."
        ) from None


def _wrapped(page: str, suffix: str) -> bytes:
    """Put a page into the kind of file that its name promises."""
    if suffix == ".zip":
        buffer = io.BytesIO()
        with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", _wrapped(page, ".html"))
        return buffer.getvalue()
    if suffix == ".ipynb":
        output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": page}}
        cell: dict[str, object] = {
            "cell_type": "code",
            "id": "feedback",
            "metadata": {},
            "execution_count": None,
        }
        cells = [cell | {"source": "# Your feedback is below.", "outputs": [output]}]
        page = json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})
    elif suffix == ".py":
        import nh3

        spaced = re.sub(r"</(p|li|h\d|tr|div|pre)>", "\\g<0>\n", page)
        lines = html.unescape(nh3.clean(spaced, tags=set())).splitlines()
        page = "".join(f"# {line}\n" for line in lines if line.strip())
    return page.encode(errors="replace")


class _Moodle:
    encoding = "utf-8-sig"
    last_step = "If marking workflow or anonymous marking is on, release the marks in Moodle."

    def __init__(self, sheet: Sheet, people: Sequence[Person]) -> None:
        self._sheet = sheet
        self._in_teams = bool(moodle_teams(sheet, people))
        if "scale" in sheet.columns:
            raise SeminarError(
                f"{sheet.path.name} is marked on a scale. In Moodle, set the assignment's grade "
                "type to Point and download the worksheet again."
            )
        if not sheet.columns.keys() >= {"grade", "maximum", "marked"}:
            raise SeminarError(
                f"{sheet.path.name} lacks 'Grade', 'Maximum grade' or 'Last modified (grade)'. "
                "Download the worksheet again."
            )

    def maximum(self, row: Row) -> float:
        if maximum := read_number(row["maximum"]):
            return maximum
        raise self._sheet.error(
            row, f"the maximum '{row['maximum']}' is unclear. Write it like 20."
        )

    def locked(self, row: Row) -> str:
        return "the grade is locked in Moodle" if row["open"] and fold(row["open"]) in NO else ""

    def address(self, row: Row, person: Person) -> str:
        number = person.lms.get("moodle") if self._in_teams else row.id
        label = re.sub(r"[\W_]+", " ", person.name).strip() or "Participant"
        return f"{label}_{number}_assignsubmission_file_/feedback.html" if number else ""

    def grid(self, marks: list[tuple[Row, str]]) -> Grid:
        """Leave out the comments' column, since any cell there would replace a marker's own."""
        columns = self._sheet.columns
        roles = sorted(columns, key=lambda role: columns[role])
        day_first = day_comes_first(row["marked"] for row in self._sheet.rows)
        grid = [[self._sheet.spelling(role) for role in roles]]
        for row, mark in marks:
            cells = {role: _as_text(row.cells[columns[role]]) for role in roles}
            cells |= {"grade": mark, "maximum": _number(self.maximum(row))}
            with suppress(ValueError):  # Moodle reads only English here, whatever it wrote
                time = read_time(row["marked"], day_first=day_first)
                hour = time.hour % 12 or 12
                cells["marked"] = f"{time:%A}, {time.day} {time:%B %Y}, {hour}:{time:%M %p}"
            grid.append(list(cells.values()))
        return grid

    def sheet_step(self, path: Path) -> str:
        return (
            f"In Moodle, with all groups showing, choose 'Upload grading worksheet' and give it "
            f"{path}. Keep UTF-8 and the comma."
        )

    def archive_step(self, path: Path) -> str:
        return f"Only then choose 'Upload multiple feedback files in a zip' and give it {path}."


class _Canvas:
    encoding = "utf-8"
    last_step = "If the assignment is posted by hand, post its grades."

    def __init__(self, sheet: Sheet, outline: Outline) -> None:
        self._sheet = sheet
        columns = sheet.assignments(outline.name, outline.title)
        self._remedy = f"Head the right one '{outline.name}', keeping its number in brackets."
        if not columns or not sheet.points:
            raise SeminarError(
                f"{sheet.path.name} lacks an assignment or its 'Points Possible'. "
                "Publish the assignment and export the gradebook again."
            )
        if len(columns) > 1:
            titles = ", ".join(f"'{sheet.header[column]}'" for column in columns)
            raise SeminarError(f"In {sheet.path.name}, {titles} could each be it. {self._remedy}")
        self._column = columns[0]
        self._title = sheet.header[self._column]
        self._certain = fold(self._title.rpartition("(")[0]) in map(
            fold, (outline.name, outline.title)
        )

    def maximum(self, row: Row) -> float:
        if maximum := read_number(self._sheet.points[self._column]):
            return maximum
        raise SeminarError(f"'{self._title}' has no clear 'Points Possible'. Write it like 20.")

    def locked(self, row: Row) -> str:
        reasons = {"ex": "excused in Canvas", "na": "not assigned or not posted in Canvas"}
        return reasons.get(fold(row.cells[self._column]), "")

    def address(self, row: Row, person: Person) -> str:
        """Canvas shows the file under the name of the student's own, so it must be of that kind."""
        for suffix in CARRIERS:
            if "canvas" in person.lms and (file := person.lms.get(f"file{suffix}")):
                return f"student_{person.lms['canvas']}_{file}_feedback{suffix}"
        return ""

    def grid(self, marks: list[tuple[Row, str]]) -> Grid:
        """Leave out every other assignment, whose marks may have moved since the download."""
        pairs = [(read_number(row.cells[self._column]), read_number(mark)) for row, mark in marks]
        changes = [old != new for old, new in pairs if old]
        if not self._certain and sum(changes) > len(changes) / 2:
            raise SeminarError(
                f"'{self._title}' holds other marks, and may be another assignment. {self._remedy}"
            )
        points = read_number(self._sheet.points[self._column]) or 0
        return [
            ["Student", "ID", "Section", self._title],
            ["    Points Possible", "", "", _number(points)],
            *([_as_text(row.name), row.id, _as_text(row["group"]), mark] for row, mark in marks),
        ]

    def sheet_step(self, path: Path) -> str:
        return (
            f"In Canvas's gradebook, choose 'Import' and give it {path}. It fills '{self._title}'."
        )

    def archive_step(self, path: Path) -> str:
        return f"On the assignment's page, choose 'Re-Upload Submissions' and give it {path}."
