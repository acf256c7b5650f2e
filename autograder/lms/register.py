"""The people of a class, and which of them each piece of work belongs to."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from autograder.directory import Directory, loosely
from autograder.errors import SeminarError
from autograder.lms.cells import words
from autograder.lms.layouts import Work
from autograder.lms.listing import named, read_items
from autograder.lms.matching import has_work, team_key, without_members
from autograder.records import Entry, Files, Person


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


def _download_keys(person: Person, *, stored: bool) -> list[tuple[str, str]]:
    """Return what identifies a person from one download to the next."""
    lms = person.lms
    keys: list[tuple[str, str]] = [
        (system, lms[system]) for system in ("moodle", "canvas") if system in lms
    ]
    if name := lms.get("team" if stored else "label"):
        keys.append(("team", team_key(name)))
    # Canvas's file ids outlast anonymity, and a change of the member who stands for a team.
    if not stored or person.members or "canvas" not in lms:
        keys += [("file", lms[key]) for key in lms if key.partition(".")[0] == "file"]
    return keys


class Register:
    def __init__(self, known: Sequence[Person], notices: list[str]) -> None:
        self.people = {person.student: person.model_copy(deep=True) for person in known}
        self.notices = notices
        self.stored = set(self.people)
        self.works: dict[str, Work] = {}

    def entries(self) -> list[Entry]:
        return [_entry(student, work) for student, work in sorted(self.works.items())]

    def add(self, student: str) -> Person:
        while student in self.people:  # the same number from two systems is two people
            student += "-2"
        self.people[student] = Person(student=student)
        return self.people[student]

    def note(self, names: Sequence[str], text: str) -> None:
        if names:
            self.notices.append(f"{text}: {', '.join(names)}.")

    def receive(self, works: Sequence[Work], *, timed: bool) -> None:
        """Give each piece of work to its student. Of two for one student, the later counts."""
        names = {work.person.student for work in works}
        directory = Directory(without_members(self.people.values()))
        linked = {key: p for p in self.people.values() for key in _download_keys(p, stored=True)}
        for work in works:
            new = work.person
            person = next(
                (linked[k] for k in _download_keys(new, stored=False) if k in linked), None
            )
            person = person or self._find(new, directory, names) or self.add(new.student)
            if earlier := self.works.get(person.student):
                self.notices.append(
                    f"{person.student}: {earlier.source} is superseded by {work.source}, "
                    "which came later."
                )
            self.works[person.student] = work
            person.name = person.name or new.name
            person.email = new.email or person.email
            person.aliases = sorted({*person.aliases, *new.aliases})
            person.members |= new.members
            if "source" in new.lms:
                kept = {k: v for k, v in person.lms.items() if k.partition(".")[0] != "file"}
                person.lms = kept | new.lms
        replaced, untimed = [], []
        for student, work in self.works.items():
            person, new, files = self.people[student], work.person, _fingerprint(work)
            if person.lms.get("files", files) != files:
                replaced.append(student)
                if (person.submitted or person.draft) and not (timed or new.submitted):
                    untimed.append(student)
                person.submitted, person.draft, person.flagged_late = None, False, False
            person.lms["files"] = files
            person.submitted = new.submitted or person.submitted
            if new.lms.get("source") == "canvas":
                person.flagged_late = new.flagged_late
            links = [f"{student}/{item.path}" for item in work.items if item.problem]
            self.note(links, "Not read, being links or closed folders")
        self.note(replaced, "Work from an earlier run is superseded")
        self.note(untimed, "New work has no time until a new worksheet is given with --sheet")
        spellings = Counter(map(loosely, self.works))
        alike = [student for student in self.works if spellings[loosely(student)] > 1]
        self.note(alike, "Taken as different students, though their ids are nearly the same")

    def _find(self, new: Person, directory: Directory, names: set[str]) -> Person | None:
        """Find the person whom no LMS's id leads to, by their student id or email address."""
        source = new.lms.get("source", "")
        same = self.people.get(new.student)
        if source in ("moodle", "canvas"):
            # The LMS's number may equal somebody else's student number by chance.
            if not same or same.lms.get(source) not in (None, new.lms.get(source)):
                return None
            differ = same.name and new.name and set(words(same.name)).isdisjoint(words(new.name))
            return None if differ else same
        if same and (has_work(same) or same in directory.find(new.student)):
            return same
        found = [] if new.members else directory.find(new.email) or directory.find(new.student)
        if source:  # a team's former member who hands in alone does not replace the team's work
            found = [person for person in found if not person.members]
        return found[0] if len(found) == 1 and found[0].student not in names else same
