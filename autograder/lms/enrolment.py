"""Apply sheets to the register: who is in the class, in which team, and on what terms."""

from collections import defaultdict
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.errors import SeminarError
from autograder.lms import facts
from autograder.lms.cells import fold
from autograder.lms.matching import (
    Matches,
    has_work,
    match,
    moodle_teams,
    require_someone,
    unnamed_teams,
)
from autograder.lms.register import Register
from autograder.lms.sheets import Row, Sheet
from autograder.records import Person


class Enrolment:
    def __init__(self, register: Register, zone: ZoneInfo | None) -> None:
        self._register = register
        self._people = register.people
        self._note = register.note
        self._zone = zone
        self._extended: dict[str, datetime] = {}  # by this run's plain sheets
        self._excused: set[str] = set()

    def introduce(self, sheet: Sheet) -> None:
        """Give known people their LMS ids before the download is read, so that none is doubled."""
        if sheet.system == "canvas" or "group" not in sheet.columns:
            for row, found in match(sheet, list(self._people.values())):
                if len(found) == 1 and not found[0].members:
                    found[0].lms[sheet.system] = row.id

    def _describe(self, person: Person, row: Row) -> None:
        keys = [*person.aliases, *row.aliases]
        if person.members:
            keys.append(row["email"])
        else:
            person.name = row.name or person.name
            person.email = row["email"] or person.email
        person.aliases = sorted(set(keys) - {"", person.student})

    def read_lms(self, sheet: Sheet, assignment: str) -> None:
        """Take the class from Moodle's worksheet or Canvas's gradebook."""
        people = list(self._people.values())
        matches = match(sheet, people)
        if any(map(has_work, people)):
            require_someone(sheet, matches, people)
        elif sheet.system == "moodle" and "group" in sheet.columns:
            raise SeminarError(f"{sheet.path.name} lists groups. Give it with its download.")
        if moodle_teams(sheet, people):
            pairs = self._form_teams(matches)
        else:
            pairs = self._link(sheet, matches)
        for row, person in pairs:
            self._describe(person, row)
            person.lms["listed"] = sheet.system
        if sheet.system == "moodle":
            self._read_statuses(sheet, pairs)
            return
        columns = sheet.assignments(assignment)
        for row, person in pairs:
            if len(columns) == 1 and not person.members:
                excused = "yes" if fold(row.cells[columns[0]]) == "ex" else ""
                if excused != person.lms.get("excused", ""):
                    person.excused, person.lms["excused"] = bool(excused), excused
        self._note(
            unnamed_teams(matches),
            "If these are teams, name their members in a sheet's 'Submission team' column",
        )

    def _link(self, sheet: Sheet, matches: Matches) -> list[tuple[Row, Person]]:
        pairs = []
        for row, found in matches:
            if len(found) > 1:
                self._register.notices.append(
                    f"{sheet.error(row, _ambiguity(row, found))} It was not used."
                )
                continue
            person = found[0] if found else self._register.add(row.id)
            if not person.members:
                person.lms[sheet.system] = row.id
                person.aliases.append(row.id)
                person.group = row["group"] or person.group
            pairs.append((row, person))
        return pairs

    def _form_teams(self, matches: Matches) -> list[tuple[Row, Person]]:
        teams: dict[str, Person] = {}
        for row, found in matches:
            name = row["group"] or "No group"
            if name not in teams:
                team = teams[name] = found[0] if found else self._register.add(name)
                team.name = team.lms["team"] = name
                team.members, team.aliases = {}, []
            teams[name].members[row.id] = row.name
        if len({team.student for team in teams.values()}) < len(teams):
            raise SeminarError("Two groups have nearly one name. Rename one and download again.")
        return [(row, teams[row["group"] or "No group"]) for row, _ in matches]

    def _read_statuses(self, sheet: Sheet, pairs: list[tuple[Row, Person]]) -> None:
        statuses = facts.read_statuses(sheet, self._zone)
        by_person = defaultdict(list)
        for row, person in pairs:
            if person.lms.get("source", "moodle") == "moodle":
                by_person[person.student].append(statuses[row.number])
        changed, unrecorded = [], []
        for student, rows in by_person.items():
            person = self._people[student]
            granted = max((row.extension for row in rows if row.extension), default=None)
            _grant(person, "granted", granted)
            submitted = max((row.submitted for row in rows if row.submitted), default=None)
            if has_work(person) and person.submitted and submitted not in (None, person.submitted):
                changed.append(student)
                if student not in self._register.works:
                    continue  # the new time is not that of the work that we hold
            person.submitted = submitted
            person.draft = any(row.draft for row in rows)
            person.expected = any(row.handed_in for row in rows)
            person.flagged_late = all(row.late for row in rows)
            if "source" in person.lms and not (person.expected or person.draft):
                unrecorded.append(student)
        if not self._zone:
            late = [student for student in by_person if self._people[student].flagged_late]
            self._note(late, "Late, but times are not read until assignment.toml has a `timezone`")
        self._note(changed, "Changed in Moodle since their work was downloaded; download it again")
        self._note(unrecorded, "In the download, though the worksheet shows no submission")

    def read_list(self, sheet: Sheet) -> None:
        """Take names, groups, teams, extensions and excusals from a plain sheet."""
        matches = match(sheet, list(self._people.values()))
        extensions = facts.read_extensions(sheet, self._zone)
        # An LMS's class gains absentees only from a sheet that uses the LMS's own ids.
        closed = any("listed" in person.lms for person in self._people.values()) or (
            any(p.lms.keys() & {"moodle", "canvas"} for p in self._people.values())
            and not any(found and found[0].student == row.id for row, found in matches)
        )
        teams, unused, unseen = defaultdict(list), [], []
        for row, found in matches:
            excused, extension = facts.is_excused(sheet, row), extensions.get(row.number)
            if len(found) > 1:
                raise sheet.error(row, f"{_ambiguity(row, found)} Give each row an email address.")
            if not found and closed:
                unused.append(f"row {row.number} ({row.id})")
                continue
            if not found and (excused or extension):
                unseen.append(f"row {row.number} ({row.id})")
            person = found[0] if found else self._register.add(row.id)
            self._describe(person, row)
            person.group = row["group"] or person.group
            if row["team"]:
                teams[row["team"]].append(person)
            if sheet.columns.keys() & {"extension", "due"}:
                self._extend(person, extension)
            if excused and person.members and row.id != person.student:
                self._register.notices.append(
                    f"{row.id} is in a team, so excuse them in the LMS itself."
                )
            elif "excused" in sheet.columns:
                self._excused.update([person.student] if excused else [])
                person.excused = person.student in self._excused or bool(person.lms.get("excused"))
        for name, members in teams.items():
            self._join(name, members)
        self._note(unused, f"In {sheet.path.name} but matching nobody, so not used")
        self._note(unseen, f"In {sheet.path.name} with no submission; check the id")
        self._note(sheet.unread, f"Columns of {sheet.path.name} that were not read")

    def _extend(self, person: Person, extension: datetime | None) -> None:
        """Apply the latest extension of this run. An empty cell withdraws an earlier run's."""
        if extension:
            self._extended[person.student] = max(
                extension, self._extended.get(person.student, extension)
            )
        _grant(person, "extended", self._extended.get(person.student))

    def _join(self, name: str, members: list[Person]) -> None:
        """Make one team of students whose work one of them handed in."""
        authors = {person.student: person for person in members if has_work(person)}
        if len(authors) != 1:
            self._note(list(authors), f"Marked singly, since several of {name} handed in")
            return
        (team,) = authors.values()
        for person in members:
            team.members.setdefault(person.student, person.name)
            team.aliases = sorted({*team.aliases, *person.aliases, person.email} - {""})
            if person is not team:
                if person.extension:
                    self._extend(team, person.extension)
                if person.student not in self._register.stored:
                    del self._people[person.student]
        team.name = name


def _grant(person: Person, giver: str, extension: datetime | None) -> None:
    """Record Moodle's extension ("granted") or a plain sheet's ("extended"). The later holds."""
    person.lms.pop(giver, None)
    if extension:
        person.lms[giver] = extension.isoformat()
    given = (person.lms.get(key) for key in ("granted", "extended"))
    person.extension = max(map(datetime.fromisoformat, filter(None, given)), default=None)


def _ambiguity(row: Row, found: list[Person]) -> str:
    names = dict.fromkeys(person.student for person in found)
    if len(names) == 1:
        return f"another row also leads to {found[0].student}."
    return f"{row.id} could be {' or '.join(names)}."
