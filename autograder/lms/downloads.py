"""Decide what each path is (a download, a class or one student's work) and whose work is in it."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from autograder.errors import SeminarError
from autograder.lms import layouts
from autograder.lms.cells import fold, words
from autograder.lms.layouts import Work, lend_helpers
from autograder.lms.listing import Item, by_owner, clean, inside, list_folder, list_zip, peek, stem
from autograder.records import Person

_FEW = 3  # a student may keep this many notebooks; more make a class
_DRAFT_WORD = re.compile(r"(untitled|copy|draft|final|old|backup|scratch|version|attempt|v\d)\d*")
_NOT_WORK = re.compile(r"(?i)readme(\.\w+)?|.*\.(csv|tsv|xlsx?|ods|toml|ya?ml|data?)")


def _has(items: Sequence[Item], *endings: str) -> bool:
    return any(item.path.lower().endswith(endings) for item in items)


@dataclass
class Reader:
    stack: ExitStack  # keeps zips open until their entries have been read
    is_student: Callable[[str], bool]
    assignment: str
    sheets: set[Path]
    notices: list[str] = field(default_factory=list)
    _many_folders: bool = False

    def read(self, paths: Sequence[Path]) -> list[Work]:
        """Return the work under every path, in their order."""
        paths = [path for path in dict.fromkeys(paths) if path.resolve() not in self.sheets]
        works = []
        try:
            folders = {path: self._list(path) for path in paths if path.is_dir()}
            self._many_folders = len({p if p in folders else p.parent for p in paths}) > 1
            own = {path for path, items in folders.items() if self._is_own(path, items)}
            if len(own) > len(folders) / 2:  # as from `submissions/*`
                own = set(folders)
            for folder, group in groupby(paths, lambda p: p if p in folders else p.parent):
                given = list(group)
                if folder in given:
                    given.remove(folder)
                    works += self._folder(folder, folders[folder], own=folder in own)
                works += self._files(folder, given) if given else []
        except OSError as error:
            raise SeminarError(
                f"{error.filename} cannot be read: {error.strerror}. Check the path."
            ) from None
        return works

    def _list(self, folder: Path) -> list[Item]:
        names = {sheet.name for sheet in self.sheets}
        return [
            item
            for item in list_folder(folder)
            if item.parts[-1] not in names or (folder / item.path).resolve() not in self.sheets
        ]

    def _is_own(self, folder: Path, items: list[Item]) -> bool:
        """Say whether a folder that was given as a path is plainly one student's."""
        owners = self._owners(items)
        if self.is_student(_name(folder)):
            return len(owners) <= _FEW
        if not owners or not all(map(self._is_task, owners)):
            return False
        return self._many_folders or any(map(self.is_student, os.listdir(folder.resolve().parent)))

    def _is_task(self, name: str) -> bool:
        """Say whether a file is named for the assignment and nobody else, as "ps1 (1)" is."""
        rest = [w for w in words(name) if not re.fullmatch(r"\d\d?", w)]
        return bool(self.assignment) and fold(self.assignment) in (
            fold(name),
            "".join(word for word in rest if not _DRAFT_WORD.fullmatch(word)),
        )

    def _owners(self, items: Sequence[Item]) -> list[str]:
        """Return who would be the students if this were a plain folder."""
        endings = (".ipynb", ".zip") if _has(items, ".ipynb", ".zip") else (".py",)
        return [owner for owner, own in by_owner(items).items() if _has(own, *endings)]

    def _is_class(self, name: str, items: list[Item]) -> bool:
        """Tell a class from one student's project, when a zip or a lone folder could be either."""
        owners = self._owners(items)
        if self.is_student(name) or any(item.path == "__zip_filename__" for item in items):
            return False
        if len(owners) > _FEW or any(map(self.is_student, owners)):
            return True
        shortest = words(min(owners, key=len, default=""))
        return not (
            all(words(owner)[: len(shortest)] == shortest for owner in owners)
            or any(map(self._is_task, owners))
            or any(_DRAFT_WORD.fullmatch(word) for owner in owners for word in words(owner))
        )

    def _files(self, folder: Path, paths: list[Path]) -> list[Work]:
        """Read files of one folder together, so that `folder/*` is read as `folder` is."""
        works, items = [], []
        for path in paths:
            if path.exists() and not path.is_file():
                raise SeminarError(f"{path} is neither a file nor a folder. Check the path.")
            item = Item((_name(path),), path, path.stat().st_size)
            inner = self._zip(path, item, alone=len(paths) == 1) if _has([item], ".zip") else []
            works += inner
            items += [] if inner else [item]
        name = _name(folder)
        if found := self._lms([item.at(name, *item.parts) for item in items]) or self._lms(items):
            return works + found
        if items and self._is_own(folder, items) and not any(map(self.is_student, by_owner(items))):
            return [*works, Work(Person(student=name), name, items)]
        if not (works := works + self._plain(items)):
            raise SeminarError(f"{paths[0]} is not a submission. Give a sheet with --sheet.")
        return works

    def _zip(self, path: Path, item: Item, *, alone: bool) -> list[Work]:
        """Share out a zip, or return nothing if it is one student's."""
        name = stem(item.path)
        if layouts.moodle(item.at(_name(path.parent), item.path)) or layouts.canvas(item):
            return []
        with ExitStack() as stack:
            try:
                archive = stack.enter_context(ZipFile(path))
            except (BadZipFile, NotImplementedError, ValueError):
                if alone and not self.is_student(name):
                    raise SeminarError(f"{path} is damaged or no zip. Download it again.") from None
                return []
            if works := self._contents(name, list(list_zip(archive)), certain=False):
                self.stack.push(stack.pop_all())
            return works

    def _folder(self, path: Path, items: list[Item], *, own: bool) -> list[Work]:
        name = _name(path)
        if layouts.moodle(Item((name, ""))):
            return self._lms([item.at(name, *item.parts) for item in [Item(("",)), *items]])
        if own:
            return [Work(Person(student=name), name, items)]
        works = []
        files = [item for item in items if not _NOT_WORK.fullmatch(item.path)]
        if len(files) == 1 and _has(files, ".zip") and isinstance(files[0].place, Path):
            works = self._zip(files[0].place, files[0], alone=False)  # a download, put in a folder
        if not (works := works or self._contents(name, items, certain=True)):
            raise SeminarError(f"{path} holds no submissions. Check the path.")
        return works

    def _contents(self, name: str, items: list[Item], *, certain: bool) -> list[Work]:
        """Share out what is `certain` to be a class, or else may be one student's."""
        levels = list(islice(_unwrapped(name, items), _FEW + 1))
        for _, held in reversed(levels):
            if works := self._lms(held):
                return works
        if not certain and self.is_student(name):
            return []
        for folder, held in reversed(levels):
            if folder == "submitted" or self._is_class(folder, held):
                if len(self._owners(held)) <= _FEW and not (certain and held is items):
                    self.notices.append(
                        f"{folder} was read as a class. If it is one student's work, "
                        "put it beside the others' in the class's folder."
                    )
                return self._plain(held, nbgrader=folder == "submitted")
        return self._plain(items) if certain else []

    def _lms(self, items: list[Item]) -> list[Work]:
        """Share out an LMS's download, or return nothing if this is none."""
        works: list[Work] = []
        metadata = [item for item in items if item.path == layouts.GRADESCOPE_METADATA]
        if metadata:
            people = layouts.gradescope(metadata[0])
            folders = by_owner(items)
            works = [Work(p, name, inside(folders.pop(name, []))) for name, p in people.items()]
            works.sort(key=lambda w: w.person.submitted.timestamp() if w.person.submitted else 0)
            return works + self._strays([i for own in folders.values() for i in own])
        for layout in (layouts.moodle, layouts.canvas):
            works, strays = layouts.share(items, layout)
            if works and len(works) >= len(self._owners(strays)):
                return works + self._strays(strays)
        return []

    def _strays(self, items: list[Item]) -> list[Work]:
        works = self._plain(
            [i for i in items if i.parts[-1] and i.path != layouts.GRADESCOPE_METADATA]
        )
        for work in works:
            if not self.is_student(work.person.student):
                work.person.student = work.source
                work.problem = (
                    f"{work.source} is not named as the rest of the download is, so its student "
                    "is not known. Name it with their id and grade it by itself."
                )
        return works

    def _plain(self, items: list[Item], *, nbgrader: bool = False) -> list[Work]:
        works = {}
        for owner, own in by_owner(items).items():
            if all(_NOT_WORK.fullmatch(i.parts[0]) for i in own) and not self.is_student(owner):
                self.notices.append(f"{own[0].path} is not a submission and was passed over.")
                continue
            works[owner] = Work(Person(student=owner), own[0].parts[0], inside(own))
            if self._is_task(owner):
                self.notices.append(
                    f"{own[0].parts[0]} names no student, so the next such file will replace it."
                )
            if nbgrader:
                self._collected(works[owner])
        for helper in lend_helpers(works, self.is_student):
            self.notices.append(f"{helper}.py was given to the notebooks that import it.")
        return list(works.values())

    def _collected(self, work: Work) -> None:
        """Narrow nbgrader's folder for a student to this assignment, and take its time."""
        work.items = by_owner(work.items).get(self.assignment, work.items)
        stamps = [item for item in work.items if item.parts[1:] == ("timestamp.txt",)]
        work.person.lms["source"] = "nbgrader"
        if len(stamps) == 1:
            with suppress(ValueError):
                work.person.submitted = layouts.recorded_time(peek(stamps[0]))


def _unwrapped(name: str, items: list[Item]) -> Iterator[tuple[str, list[Item]]]:
    """Yield a folder, then each folder that is all that the one before it holds."""
    while True:
        yield name, items
        held = [item for item in items if not _NOT_WORK.fullmatch(item.parts[0])]
        if len({item.parts[0] for item in held}) != 1 or not all(i.parts[1:] for i in held):
            return
        name, items = held[0].parts[0], [item for item in inside(held) if item.path]
        if layouts.moodle(Item((name,))):
            return


def _name(path: Path) -> str:
    return clean(path.name if path.name not in ("", "..") else path.resolve().name)
