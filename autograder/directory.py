"""Find people by any of their ids."""

from collections import defaultdict
from collections.abc import Iterable

from autograder.records import Person


def loosely(key: str) -> str:
    """Spell an id as it is once a spreadsheet or a typist has been at it."""
    return key.lstrip("0") if key.isdecimal() else key.casefold()


class Directory:
    def __init__(self, people: Iterable[Person]) -> None:
        self._exact: dict[str, dict[str, Person]] = defaultdict(dict)
        self._loose: dict[str, dict[str, Person]] = defaultdict(dict)
        for person in people:
            keys = [person.student, person.email, *person.aliases, *person.members]
            for key in filter(None, keys):
                self._exact[key][person.student] = person
                self._loose[loosely(key)][person.student] = person

    def find(self, *keys: str) -> list[Person]:
        found: dict[str, Person] = {}
        for key in filter(None, keys):
            found |= self._exact.get(key) or self._loose.get(loosely(key), {})
        return list(found.values())
