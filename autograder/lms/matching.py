"""Join a sheet's rows to people by id or email address. Names only ever refuse a join."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from autograder.directory import Directory
from autograder.errors import SeminarError
from autograder.lms.cells import fold, words
from autograder.lms.sheets import Row, Sheet
from autograder.records import Person

Matches = list[tuple[Row, list[Person]]]  # a row with several people is ambiguous


def team_key(name: str) -> str:
    """Drop what Moodle drops when it names a folder for a group."""
    return re.sub(r"""amp;|[\s_&<>"`|':\\/]""", "", name)


def has_work(person: Person) -> bool:
    return "files" in person.lms


def is_moodle_team(person: Person) -> bool:
    return "team" in person.lms


def without_members(people: Iterable[Person]) -> list[Person]:
    """Leave out those who were listed singly before their team was known."""
    people = list(people)
    members = {member for p in people if not is_moodle_team(p) for member in p.members}
    return [p for p in people if has_work(p) or p.student not in members]


def match(sheet: Sheet, people: Sequence[Person]) -> Matches:
    """Return each row with the people whom it could be."""
    people = without_members(people)
    if teams := moodle_teams(sheet, people):
        return [(row, teams.get(team_key(row["group"]), [])) for row in sheet.rows]
    system = sheet.system
    if not system:
        directory = Directory(people)
        matches = [
            (row, directory.find(row["email"]) or directory.find(row.id, *row.aliases))
            for row in sheet.rows
        ]
    else:
        people = [p for p in people if not is_moodle_team(p)]
        linked = {p.lms[system]: p for p in people if system in p.lms}
        _check_names(sheet, linked)
        others = Directory(p for p in people if system not in p.lms or p.members)
        matches = [
            (row, [linked[row.id]] if row.id in linked else _unlinked(row, system, others))
            for row in sheet.rows
        ]
    # Two rows that lead to one student cannot both be right, so neither is trusted.
    claims = Counter(p.student for _, found in matches for p in found if not p.members)
    return [
        (row, found * 2 if len(found) == 1 and claims[found[0].student] > 1 else found)
        for row, found in matches
    ]


def _unlinked(row: Row, system: str, directory: Directory) -> list[Person]:
    """Find a row's student among those whose work came from elsewhere."""
    return directory.find(row["email"], *row.aliases) or [
        person
        for person in directory.find(row.id)
        # The LMS's number may equal somebody else's student number by chance.
        if person.lms.get("source", system) == system and not (person.email and row["email"])
    ]


def _check_names(sheet: Sheet, linked: dict[str, Person]) -> None:
    """Refuse a worksheet whose numbers are the download's but whose people are not."""
    pairs = [
        (row, linked[row.id].lms.get("label", ""))
        for row in sheet.rows
        if row.id in linked and row.name and " " in linked[row.id].lms.get("label", "")
    ]
    strangers = [
        (row, label)
        for row, label in pairs
        if not any(word in "".join(words(label)) for word in words(row.name))
    ]
    if len(strangers) > len(pairs) / 2:
        row, label = strangers[0]
        raise sheet.error(
            row, f"{row.id} is {row.name} here but {label} in the download. Is it the right sheet?"
        )


def moodle_teams(sheet: Sheet, people: Sequence[Person]) -> dict[str, list[Person]]:
    """Return the teams of a group assignment's worksheet, by `team_key`.

    The download names a group and the worksheet its members, so its name is the only link.
    """
    if sheet.system != "moodle":
        return {}
    groups = defaultdict(set)
    for row in sheet.rows:
        groups[team_key(row["group"])].add(row.id)
    singles = {(row.id, team_key(row.name)) for row in sheet.rows}
    teams: dict[str, list[Person]] = {}
    for person in people:
        label = person.lms.get("team") or person.lms.get("label", "")
        key = team_key(label)
        if not key or key not in groups or person.lms.get("source", "moodle") != "moodle":
            continue
        if (person.lms.get("moodle"), key) in singles and not is_moodle_team(person):
            continue
        # Participant numbers are new in each assignment, whereas groups last.
        if person.members and groups[key].isdisjoint(person.members):
            continue
        if key in teams:
            raise SeminarError(f"Two groups are called {label}. Rename one and download again.")
        teams[key] = [person]
    return teams


def unnamed_teams(matches: Matches) -> list[str]:
    """Return Canvas's teams whose members are not known, if the work is mostly by such teams.

    The only sign of a team is that its files do not bear its representative's name.
    """
    labels = [
        (person.lms["label"], row.name)
        for row, found in matches
        for person in found
        if person.lms.get("source") == "canvas" and person.lms["label"] and not person.members
    ]
    teams = [label for label, name in labels if sorted(fold(label)) != sorted(fold(name))]
    return teams if len(teams) > len(labels) / 2 else []


def require_someone(sheet: Sheet, matches: Matches, people: Sequence[Person]) -> None:
    """Refuse an LMS's sheet that lists nobody of this class."""
    if any(found for _, found in matches):
        return
    remedy = "Is it this assignment's sheet? Rows are joined by id or email address, never by name."
    if any(p.lms.get("source") == "canvas" and "canvas" not in p.lms for p in people):
        remedy = "The download is anonymous: post the assignment, then download and grade it again."
    raise SeminarError(f"No row of {sheet.path.name} matches a submission. {remedy}")
