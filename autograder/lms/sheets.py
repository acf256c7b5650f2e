"""Recognise Moodle's worksheet, Canvas's gradebook and plain lists of students."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import SeminarError
from autograder.lms.cells import Grid, fold, read_grids, words
from autograder.records import Person

# The headers that give each role, best first. Moodle's importer needs its own spelt as here.
HEADERS = {
    "id": "Identifier|Identifiant|ID|Canvas user ID|Student ID|SID|Student number|Student no"
    "|ID number|ID-Nummer|Numéro d'identification|Matrikelnummer|Matricule|Candidate number"
    "|Candidate|Participant|SIS User ID|SIS Login ID|User ID|Login ID|Username|Login|Anmeldename"
    "|Nom d'utilisateur|Student",
    "email": "Email address|Email|Mail|Student email|E-Mail-Adresse|Adresse de courriel|Courriel",
    "name": "Full name|Vollständiger Name|Nom complet|Student name|Name|Student|Last name|Surname"
    "|Family name|Nachname|Nom",
    "forename": "First name|Forename|Given name|Vorname|Prénom",
    "group": "Group|Gruppe|Groupe|Seminar group|Class group|Tutorial group|Seminar|Section|Class",
    "team": "Submission team",
    "extension": "Extension|Extension until|Extension to|Extension date|Extension deadline"
    "|Extension granted until|Extended until|Extended to|Extended deadline|New deadline"
    "|New due date|Verlängerung|Prolongation",
    "due": "Due date|Deadline|Due|Fälligkeitsdatum|Date limite|Date de remise",
    "excused": "Excused|Excusal|Exempt|Exempted|Entschuldigt|Dispensé",
    "status": "Status|Statut",
    "grade": "Grade|Bewertung|Note",
    "maximum": "Maximum grade|Bestwertung|Note maximale",
    "scale": "Scale|Skala|Barème",
    "open": "Grade can be changed|Bewertung kann geändert werden|La note peut être modifiée",
    "submitted": "Last modified (submission)|Zuletzt geändert (Abgabe)"
    "|Dernière modification (travail remis)",
    "marked": "Last modified (grade)|Zuletzt geändert (Bewertung)|Dernière modification (note)",
}
_SPELLINGS = {role: {fold(h): h for h in headers.split("|")} for role, headers in HEADERS.items()}
_MOODLE_ONLY = ("status", "grade", "maximum", "scale", "open", "submitted", "marked")
_CANVAS_COLUMN = re.compile(r"(.*) \(\d+\)", re.DOTALL)
_PARTICIPANT = re.compile(r"(?:participant|teilnehmer\D*?) ?(\d+)", re.IGNORECASE)
_HEADER_WITHIN = 30  # rows


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    id: str
    aliases: list[str]  # the row's other ids
    values: dict[str, str]  # by role
    cells: list[str]

    def __getitem__(self, role: str) -> str:
        return self.values.get(role, "")

    @property
    def name(self) -> str:
        forename = "" if self["forename"] in self["name"].split() else self["forename"]
        return f"{forename} {self['name']}".strip()


@dataclass(frozen=True)
class Sheet:
    path: Path
    system: str  # "moodle", "canvas", or empty for a plain list
    header: list[str]
    columns: dict[str, int]  # by role
    unread: list[str]  # the headers that mean nothing in a plain list
    rows: list[Row]
    points: list[str]  # Canvas's "Points Possible" row

    def error(self, row: Row, problem: str) -> SeminarError:
        return SeminarError(f"{self.path.name}, row {row.number}: {problem}")

    def spelling(self, role: str) -> str:
        """Return a column's header as the LMS writes it."""
        return _SPELLINGS[role][fold(self.header[self.columns[role]])]

    def assignments(self, *names: str) -> list[int]:
        """Return the columns of Canvas's gradebook that best fit an assignment of these names."""
        titles = {
            column: _spaced(found[1])
            for column, header in enumerate(self.header)
            if (found := _CANVAS_COLUMN.fullmatch(header))
        }
        wanted = [_spaced(name) for name in names if words(name)]
        return (
            [column for column, title in titles.items() if title in wanted]
            or [column for column, title in titles.items() if any(w in title for w in wanted)]
            or list(titles)
        )


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "


def read_sheet(path: Path) -> Sheet:
    """Find the table in a file, wherever its header is and whatever separates its cells."""
    found = []
    for name, grid in read_grids(path).items():
        roles = [_roles(row) for row in grid[:_HEADER_WITHIN]]
        best = max(roles, key=len, default={})
        if best:
            found.append((name, grid, roles.index(best), best))
    if not found:
        raise SeminarError(
            f"{path.name} has no column of ids or email addresses. Head one 'ID' or 'Email', "
            "or download Moodle's worksheet in English, German or French."
        )
    tabs = [name for name, *_ in found if name not in ",;\t|"]
    if len(tabs) > 1:
        raise SeminarError(
            f"{path.name} lists students on several tabs ({', '.join(tabs)}). Save one by itself."
        )
    _, grid, top, columns = max(found, key=lambda candidate: len(candidate[3]))
    return _sheet(path, grid, top, columns)


def _roles(header: list[str]) -> dict[str, int]:
    """Place each role's column, if this row is a header that can identify students."""
    free = {fold(cell): column for column, cell in reversed(list(enumerate(header)))}
    columns = {}
    for role, spellings in _SPELLINGS.items():
        if key := next((key for key in spellings if key in free), None):
            columns[role] = free.pop(key)
    return columns if "id" in columns or "email" in columns else {}


def _sheet(path: Path, grid: Grid, top: int, columns: dict[str, int]) -> Sheet:
    header = grid[top]
    keys = [fold(cell) for cell in header]
    body = {
        number: cells + [""] * (len(header) - len(cells))
        for number, cells in enumerate(grid[top + 1 :], top + 2)
        if any(map(fold, cells)) and cells != header
    }
    points = next((c for c in list(body.values())[:3] if "pointspossible" in map(fold, c)), [])
    system = ""
    if "id" in columns and columns.keys() & {"marked", "submitted", "maximum"}:
        system = "moodle"
    elif "id" in keys and "section" in keys and (points or "sisloginid" in keys):
        system = "canvas"
    for column in columns.values():
        if keys.count(keys[column]) > 1:
            raise SeminarError(f"{path.name} has two columns '{header[column]}'. Remove one.")
    id_columns = [c for c, key in enumerate(keys) if key in _SPELLINGS["id"] and key != "student"]
    read = {*id_columns, *(columns[role] for role in columns if role not in _MOODLE_ONLY)}
    unread = [cell for column, cell in enumerate(header) if cell and column not in read]
    sheet = Sheet(path, system, header, columns, unread, [], points)
    rows = (_row(number, cells, columns, id_columns) for number, cells in body.items())
    sheet.rows.extend(_students(sheet, rows))
    if not sheet.rows and system:
        raise SeminarError(f"{path.name} lists no students. Download it again.")
    return sheet


def _row(number: int, cells: list[str], columns: dict[str, int], id_columns: list[int]) -> Row:
    def bare(text: str) -> str:
        found = _PARTICIPANT.fullmatch(text) or re.fullmatch(r"(\d+)[.,]0+", text)
        return found[1] if found else text

    values = {role: cells[column] for role, column in columns.items()}
    values = {role: value for role, value in values.items() if value not in ("", "-")}
    aliases = [bare(cells[c]) for c in id_columns if c != columns.get("id") and fold(cells[c])]
    return Row(number, bare(values.get("id") or values.get("email", "")), aliases, values, cells)


def _students(sheet: Sheet, rows: Iterable[Row]) -> list[Row]:
    """Keep the rows that are students, once each, and refuse those that have been damaged."""
    kept: dict[str, Row] = {}
    for row in rows:
        filled = [cell for cell in row.cells if cell]
        if any(row.cells[len(sheet.header) :]):
            raise sheet.error(row, "it has more cells than the header. Quote any that has a comma.")
        if "\n" in row.id + row.name:
            raise sheet.error(
                row, "a name or id runs over several lines. Close its quotation mark."
            )
        if re.fullmatch(r"\d[.,]\d+E\+\d+", row.id, re.IGNORECASE):
            raise sheet.error(row, f"the id has been rounded to {row.id}. Format ids as text.")
        if sheet.system == "canvas" and (not row.id or words(row.name) == ["student", "test"]):
            continue
        is_remark = len(filled) == 1 and len(sheet.columns) > 1 and " " in filled[0]
        if fold(filled[0]) in ("total", "totals") or (is_remark and filled[0] != row.name):
            continue
        if not row.id or (sheet.system and not row.id.isdecimal()):
            raise sheet.error(row, "it has no usable id. Fill that in, or delete the row.")
        earlier = kept.setdefault(row.id, row)
        if earlier.values != row.values:
            raise sheet.error(row, f"{row.id} is also in row {earlier.number}. Keep one of them.")
    return list(kept.values())


def read_roster(sheet: Path) -> list[Person]:
    """Return the students whom a sheet lists."""
    rows = read_sheet(sheet).rows
    if not rows:
        raise SeminarError(f"{sheet.name} lists no students. Add a row for each.")
    return [
        Person(student=r.id, name=r.name, email=r["email"], group=r["group"], aliases=r.aliases)
        for r in rows
    ]
