"""Bring what is known of a class up to date from this run's downloads and sheets."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from autograder.errors import SeminarError
from autograder.lms import facts
from autograder.lms.cells import fold
from autograder.lms.downloads import Reader
from autograder.lms.layouts import Work
from autograder.lms.listing import named, read_items
from autograder.lms.matching import (
    Directory,
    Matches,
    has_work,
    loosely,
    match,
    moodle_teams,
    require_someone,
    team_key,
    without_members,
)
from autograder.lms.sheets import Row, Sheet, read_sheet
from autograder.records import Entry, Files, Person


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
    try:
        zone = ZoneInfo(timezone) if timezone else None
    except (ZoneInfoNotFoundError, ValueError):
        raise SeminarError(f"'{timezone}' is no time zone. Name one like Europe/London.") from None
    tables = sorted(map(read_sheet, sheets), key=lambda sheet: not sheet.system)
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
        register = _Register(known, zone, reader.notices)
        register.receive(reader.read(paths), timed=any(t.system == "moodle" for t in tables))
        for sheet in tables:
            if sheet.system:
                register.read_lms(sheet, assignment)
            else:
                register.read_list(sheet)
        yield Intake(list(register.people.values()), register.entries(), register.notices)


def _entry(student: str, work: Work) -> Entry:
    def read() -> Files:
        if work.problem:
            raise SeminarError(work.problem)
        files = named(work.items)
        faults = [item for item in work.items if item.problem]
        if faults and not any(name.lower().endswith(".ipynb") for name in files):
            raise SeminarError(f"{faults[0].path or work.source} {faults[0].problem}.")
        if not files:
            raise SeminarError(f"{work.source} holds no files. Ask for the notebook again.")
        return read_items(files)

    return Entry(student, work.source, read)


def _fingerprint(work: Work) -> str:
    contents = sorted((item.size, item.checksum()) for item in named(work.items).values())
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:16]


def _download_keys(person: Person) -> list[tuple[str, str]]:
    """Return what identifies a person from one download to the next."""
    lms = person.lms
    keys = [("team", team_key(lms.get("team") or lms.get("label", "")))]
    keys += [(system, lms[system]) for system in ("moodle", "canvas") if system in lms]
    # Canvas's file ids survive the end of anonymity.
    return keys + [("file", lms[key]) for key in lms if key.partition(".")[0] == "file"]


class _Register:
    def __init__(self, known: Sequence[Person], zone: ZoneInfo | None, notices: list[str]) -> None:
        self.people = {person.student: person.model_copy(deep=True) for person in known}
        self.notices = notices
        self._zone = zone
        self._stored = set(self.people)
        self._works: dict[str, Work] = {}
        self._extended: dict[str, datetime] = {}  # by this run's plain sheets
        self._excused: set[str] = set()

    def entries(self) -> list[Entry]:
        return [_entry(student, work) for student, work in sorted(self._works.items())]

    def _add(self, student: str) -> Person:
        while student in self.people:  # the same number from two systems is two people
            student += "'"
        self.people[student] = Person(student=student)
        return self.people[student]

    def _note(self, names: Sequence[str], text: str) -> None:
        if names:
            self.notices.append(f"{text}: {', '.join(names)}.")

    def receive(self, works: Sequence[Work], *, timed: bool) -> None:
        """Give each piece of work to its student. Of two for one student, the later counts."""
        names = {work.person.student for work in works}
        directory = Directory(without_members(self.people.values()))
        linked = {
            key: person
            for person in self.people.values()
            for key in _download_keys(person)
            if key[0] != "team" or "team" in person.lms
        }
        for work in works:
            new = work.person
            person = next((linked[key] for key in _download_keys(new) if key in linked), None)
            person = person or self._find(new, directory, names) or self._add(new.student)
            if earlier := self._works.get(person.student):
                self.notices.append(
                    f"{person.student}: {earlier.source} is superseded by {work.source}, "
                    "which came later."
                )
            self._works[person.student] = work
            person.name = person.name or new.name
            person.email = new.email or person.email
            person.aliases = list(dict.fromkeys(person.aliases + new.aliases))
            person.members |= new.members
            if "source" in new.lms:
                kept = {k: v for k, v in person.lms.items() if k.partition(".")[0] != "file"}
                person.lms = kept | new.lms
        untimed = []
        for student, work in self._works.items():
            person, new, files = self.people[student], work.person, _fingerprint(work)
            if person.lms.get("files", files) != files:
                if (person.submitted or person.draft) and not (timed or new.submitted):
                    untimed.append(student)
                person.submitted, person.draft, person.flagged_late = None, False, False
            person.lms["files"] = files
            person.submitted = new.submitted or person.submitted
            if new.lms.get("source") == "canvas":
                person.flagged_late = new.flagged_late
            links = [f"{student}/{item.path}" for item in work.items if item.problem]
            self._note(links, "Not read, being links or closed folders")
        self._note(untimed, "New work has no time until a new worksheet is given with --sheet")
        spellings = Counter(map(loosely, self._works))
        alike = [student for student in self._works if spellings[loosely(student)] > 1]
        self._note(alike, "Taken as different students, though their ids are nearly the same")

    def _find(self, new: Person, directory: Directory, names: set[str]) -> Person | None:
        """Find the person whom no LMS's id leads to, by their student id or email address."""
        source = new.lms.get("source", "")
        same = self.people.get(new.student)
        if source in ("moodle", "canvas"):
            return same if same and same.lms.get(source) in (None, new.lms.get(source)) else None
        if same and (has_work(same) or same in directory.find(new.student)):
            return same
        found = [] if new.members else directory.find(new.email) or directory.find(new.student)
        if source:  # a team's former member who hands in alone does not replace the team's work
            found = [person for person in found if not person.members]
        return found[0] if len(found) == 1 and found[0].student not in names else same

    def _describe(self, person: Person, row: Row) -> None:
        keys = [*person.aliases, *row.aliases]
        if person.members:
            keys.append(row["email"])
        else:
            person.name = row.name or person.name
            person.email = row["email"] or person.email
        person.aliases = [key for key in dict.fromkeys(keys) if key and key != person.student]

    def read_lms(self, sheet: Sheet, assignment: str) -> None:
        """Take the class from Moodle's worksheet or Canvas's gradebook."""
        people = list(self.people.values())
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
            if len(columns) == 1 and not person.members and row.cells[columns[0]]:
                person.excused = fold(row.cells[columns[0]]) == "ex"
        groups = [
            person.lms["label"]
            for row, person in pairs
            if person.lms.get("label")
            and not person.members
            and sorted(fold(person.lms["label"])) != sorted(fold(row.name))
        ]
        self._note(
            groups, "If these are teams, name their members in a sheet's 'Submission team' column"
        )

    def _link(self, sheet: Sheet, matches: Matches) -> list[tuple[Row, Person]]:
        pairs = []
        for row, found in matches:
            if len(found) > 1:
                self.notices.append(f"{sheet.error(row, _ambiguity(row, found))} It was not used.")
                continue
            person = found[0] if found else self._add(row.id)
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
                team = teams[name] = found[0] if found else self._add(name)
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
            person = self.people[student]
            submitted = max((row.submitted for row in rows if row.submitted), default=None)
            moved = person.submitted and submitted != person.submitted
            if moved and has_work(person) and student not in self._works:
                changed.append(student)
            person.submitted = submitted
            person.draft = any(row.draft for row in rows)
            person.expected = any(row.handed_in for row in rows)
            person.flagged_late = all(row.late for row in rows)
            if "source" in person.lms and not (person.expected or person.draft):
                unrecorded.append(student)
            # Only a change in Moodle displaces an extension that a plain sheet gave.
            granted = max((row.extension for row in rows if row.extension), default=None)
            if granted != _granted(person):
                person.extension = granted
                person.lms["granted"] = granted.isoformat() if granted else ""
        self._note(changed, "Changed in Moodle since their work was downloaded; download it again")
        self._note(
            unrecorded, "In the download, but the worksheet shows no submission; is it older"
        )

    def read_list(self, sheet: Sheet) -> None:
        """Take names, groups, teams, extensions and excusals from a plain sheet."""
        matches = match(sheet, list(self.people.values()))
        extensions = facts.read_extensions(sheet, self._zone)
        # An LMS's class gains absentees only from a sheet that uses the LMS's own ids.
        closed = any("listed" in person.lms for person in self.people.values()) or (
            any(p.lms.keys() & {"moodle", "canvas"} for p in self.people.values())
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
            person = found[0] if found else self._add(row.id)
            self._describe(person, row)
            person.group = row["group"] or person.group
            if row["team"]:
                teams[row["team"]].append(person)
            if sheet.columns.keys() & {"extension", "due"}:
                self._extend(person, extension)
            if excused and person.members and row.id != person.student:
                self.notices.append(f"{row.id} is in a team, so excuse them in the LMS itself.")
            elif "excused" in sheet.columns:
                self._excused.update([person.student] if excused else [])
                person.excused = person.student in self._excused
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
        person.extension = self._extended.get(person.student) or _granted(person)

    def _join(self, name: str, members: list[Person]) -> None:
        """Make one team of students whose work one of them handed in."""
        authors = {person.student: person for person in members if has_work(person)}
        if len(authors) != 1:
            self._note(list(authors), f"Marked singly, since several of {name} handed in")
            return
        (team,) = authors.values()
        for person in members:
            team.members.setdefault(person.student, person.name)
            team.aliases = list(dict.fromkeys([*team.aliases, *person.aliases, person.email]))
            if person is not team:
                self._extend(team, person.extension or team.extension)
                if person.student not in self._stored:
                    del self.people[person.student]
        team.name, team.aliases = name, list(filter(None, team.aliases))


def _granted(person: Person) -> datetime | None:
    """Return the extension that Moodle last showed."""
    return datetime.fromisoformat(person.lms["granted"]) if person.lms.get("granted") else None


def _ambiguity(row: Row, found: list[Person]) -> str:
    names = dict.fromkeys(person.student for person in found)
    if len(names) == 1:
        return f"another row also leads to {found[0].student}."
    return f"{row.id} could be {' or '.join(names)}."
