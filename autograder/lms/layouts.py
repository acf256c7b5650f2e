"""Share a download out among students, by the names that an LMS gives its files."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from autograder.errors import SeminarError
from autograder.lms.cells import read_time
from autograder.lms.listing import Item, peek
from autograder.records import Person

GRADESCOPE_METADATA = "submission_metadata.yml"

_MOODLE = re.compile(
    r"(?P<label>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z\d]+)(?:_(?P<name>.*))?"
)
_CANVAS = re.compile(
    r"(?:(?P<late_anon>late_)?(?P<anon>anon_[a-z\d]{5})|(?P<label>[\w-]*?)(?P<late>_late)?_(?P<id>\d+))"
    r"_(?:(?P<file>\d+)_(?P<name>.+)|(?P<page>(?:text|link)\.html))",
    re.IGNORECASE,
)
# Otter's exports and students' own files carry dates that would pass for Canvas's two ids.
_DATED = re.compile(r"[^_]*(_\D[^_]*)*_(20\d\d_\d\d?_\d\d?|\d\d?_\d\d?_20\d\d)(?!\d)")
# Canvas returns feedback under the name of one of the student's files. These can carry it.
CARRIERS = (".ipynb", ".zip", ".html", ".py")


@dataclass
class Work:
    """What one student or team handed in, and what the download says of them."""

    person: Person
    source: str
    items: list[Item] = field(default_factory=list)
    problem: str = ""  # why it cannot be graded


Claim = tuple[Person, str, Item]  # whose it is, where it lies, and the file under its own name
Layout = Callable[[Item], Claim | None]


def moodle(item: Item) -> Claim | None:
    for depth, part in enumerate(item.parts):
        if found := _MOODLE.fullmatch(part):
            label, number = found["label"], found["id"]
            # Students in no group share a submission that has no id.
            lms = {"source": "moodle", "label": label} | ({"moodle": number} if number else {})
            anonymous = label.lower().startswith(("participant", "teilnehmer"))
            person = Person(student=number or label, name="" if anonymous else label, lms=lms)
            parts = [found["name"]] if found["name"] else []
            return person, part, item.at(*parts, *item.parts[depth + 1 :])
    return None


def canvas(item: Item) -> Claim | None:
    found = _CANVAS.fullmatch(item.parts[0])
    label = found and (found["label"] or "")
    if not found or label is None or label != label.lower() or _DATED.match(item.parts[0]):
        return None
    name = found["name"] or found["page"]
    lms = {"source": "canvas", "label": label} | ({"canvas": found["id"]} if found["id"] else {})
    if found["file"]:
        suffix = next((suffix for suffix in CARRIERS if name.lower().endswith(suffix)), "")
        lms[f"file{suffix}"] = found["file"]
    late = bool(found["late"] or found["late_anon"])
    person = Person(student=found["id"] or found["anon"], flagged_late=late, lms=lms)
    return person, item.parts[0], item.at(name, *item.parts[1:])


def gradescope(metadata: Item) -> dict[str, Person]:
    """Return who handed in each folder of Gradescope's export."""
    import yaml

    try:
        # The base loader leaves every value as text, so that an id keeps its leading zeros.
        records = yaml.load(peek(metadata), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: _submitters(record[":submitters"], record.get(":created_at"))
            for folder, record in records.items()
            if any(one.get(":sid") or one.get(":email") for one in record.get(":submitters") or [])
        }
    except (yaml.YAMLError, AttributeError, TypeError, ValueError):
        raise SeminarError(
            f"{GRADESCOPE_METADATA} is damaged. Export the submissions from Gradescope again."
        ) from None


def _submitters(submitters: Sequence[dict[str, str]], created: str | None) -> Person:
    names = {one.get(":sid") or one[":email"]: one.get(":name", "") for one in submitters}
    emails = [one[":email"] for one in submitters if one.get(":email")]
    team = len(names) > 1
    return Person(
        student="+".join(sorted(names)),
        name=", ".join(names.values()),
        email="" if team else "".join(emails[:1]),
        aliases=emails if team else [],
        members=names if team else {},
        submitted=recorded_time(created) if created else None,
        lms={"source": "gradescope"},
    )


def recorded_time(text: str) -> datetime:
    """Read a server's record of a time, which is in UTC unless it says otherwise."""
    moment = read_time(text.strip())
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def share(items: Sequence[Item], layout: Layout) -> tuple[list[Work], list[Item]]:
    """Return the work that a layout recognises, and the items that it does not."""
    works: dict[str, Work] = {}
    strays = []
    for item in items:
        if claim := layout(item):
            person, source, own = claim
            work = works.setdefault(person.student, Work(person, source))
            work.items.append(own)
            work.person.lms = person.lms | work.person.lms
        else:
            strays.append(item)
    return list(works.values()), strays
