"""Read what a sheet says of each student: times, drafts, extensions and excusals."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.lms.cells import day_comes_first, fold, read_time
from autograder.lms.sheets import Row, Sheet

YES = {"yes", "y", "true", "1", "x", "ex", "excused", "exempt", "ja", "wahr", "oui", "vrai", "✓"}
NO = {"", "no", "n", "false", "0", "none", "na", "null", "nein", "falsch", "non", "faux"}

_SUBMITTED = re.compile(r"submitted|zurbewertung|abgegeben|remis")
_UNFINISHED = re.compile(r"draft|entwurf|brouillon|reopened|erneut|rouvert")
_ABSENT = re.compile(r"no|new|kein|neue|pasde|aucun")
_LATE = re.compile(r"\d.*(late|zuspat|verspatet|retard)$|enretard")
_EXTENSION = re.compile(
    r"(?i)(?:^| - )(?:extension|verl[aä]nger|erweiter|pro[lr]o)[^:]*:(.*?)(?: -|$)"
)


@dataclass(frozen=True)
class Status:
    """One row of Moodle's worksheet."""

    handed_in: bool
    draft: bool
    late: bool
    submitted: datetime | None
    extension: datetime | None


def read_statuses(sheet: Sheet, zone: ZoneInfo | None) -> dict[int, Status]:
    """Read Moodle's worksheet, by row. Without a zone there is no deadline, so times are left."""
    states = {
        row.number: [fold(piece) for piece in row["status"].split(" - ")] for row in sheet.rows
    }
    submitted, granted, due = {}, {}, {}
    if zone:
        found = {row.number: _EXTENSION.search(row["status"]) for row in sheet.rows}
        granted = _times(sheet, {n: hit[1].strip() for n, hit in found.items() if hit}, zone)
        submitted = _times(sheet, {r.number: r["submitted"] for r in sheet.rows}, zone, limit=False)
        due = _times(sheet, {row.number: row["due"] for row in sheet.rows}, zone)
        if len(due) == len(sheet.rows):  # once one student has an override, all show a date
            usual = min(due.values())
            due = {number: moment for number, moment in due.items() if moment > usual}
    statuses = {}
    for row in sheet.rows:
        state, *rest = states[row.number]
        draft = bool(_UNFINISHED.match(state))
        handed_in = bool(_SUBMITTED.match(state) if state else row["submitted"])
        if state and not (draft or handed_in or _ABSENT.match(state)):
            raise sheet.error(
                row, f"the status '{row['status']}' is not known. Download the sheet in English."
            )
        statuses[row.number] = Status(
            handed_in=handed_in,
            draft=draft,
            late=any(map(_LATE.match, rest)) and (handed_in or draft),
            submitted=submitted.get(row.number) if handed_in or draft else None,
            extension=granted.get(row.number) or due.get(row.number),
        )
    return statuses


def read_extensions(sheet: Sheet, zone: ZoneInfo | None) -> dict[int, datetime]:
    """Read a plain sheet's extensions, by row."""
    role = "extension" if "extension" in sheet.columns else "due"
    return _times(sheet, {r.number: r[role] for r in sheet.rows if fold(r[role]) not in NO}, zone)


def is_excused(sheet: Sheet, row: Row) -> bool:
    answer = fold(row["excused"]) or row["excused"]
    if answer not in YES | NO:
        raise sheet.error(row, f"'{row['excused']}' does not say who is excused. Write yes or no.")
    return answer in YES


def _times(
    sheet: Sheet, column: Mapping[int, str], zone: ZoneInfo | None, *, limit: bool = True
) -> dict[int, datetime]:
    """Read a column of time limits, or else of the times of events."""
    day_first = day_comes_first(column.values())
    times = {}
    for row in sheet.rows:
        if not (text := column.get(row.number)):
            continue
        try:
            moment = read_time(text, day_first=day_first, whole_day=limit)
        except ValueError as error:
            raise sheet.error(row, f"'{text}' {error}. Write it like 2026-11-09 16:05.") from None
        if not moment.tzinfo:
            if not zone:
                raise sheet.error(
                    row, f"'{text}' is in no known time zone. Set `timezone` in assignment.toml."
                )
            # An hour that the clocks repeat is read in the student's favour.
            moment = moment.replace(tzinfo=zone, fold=int(limit))
        times[row.number] = datetime.fromisoformat(moment.isoformat())
    return times
