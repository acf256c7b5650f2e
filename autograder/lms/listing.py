"""One view of the files in a folder or a zip, read only when they are asked for."""

import os
import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from autograder.errors import SeminarError
from autograder.files import check_sizes, is_litter, parts_of, read_zip
from autograder.records import Files

_UTF8_NAMES = 0x800  # a flag in a zip's headers


@dataclass(frozen=True)
class Item:
    """A file, or without `place` something that shows only that a name was there."""

    parts: tuple[str, ...]  # a folder's last part is empty
    place: Path | tuple[ZipFile, ZipInfo] | None = None
    size: int = 0
    problem: str = ""  # why it has no place

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    def at(self, *parts: str) -> "Item":
        return replace(self, parts=parts)

    def checksum(self) -> int:
        """Return a CRC that zipping does not change, or 0 if there is nothing to read."""
        if isinstance(self.place, tuple):
            return self.place[1].CRC
        with suppress(SeminarError):
            return zlib.crc32(read_items({"": self}).get("", b""))
        return 0


def clean(name: str) -> str:
    """Spell a name alike whichever system stored it."""
    return unicodedata.normalize("NFC", name).encode(errors="replace").decode()


def _is_litter(name: str) -> bool:
    # Moodle's folder for a student with one name may begin ". Okoro".
    return is_litter(name) and not re.match(r"(?!\._).*_assignsubmission_", name)


def list_folder(root: Path) -> Iterator[Item]:
    """List a folder. No link is followed, since it could lead to a classmate or the solutions."""
    folders: list[tuple[Path, tuple[str, ...]]] = [(root, ())]
    while folders:
        folder, parts = folders.pop()
        try:
            with os.scandir(folder) as scan:
                children = sorted(scan, key=lambda child: child.name)
            if parts:
                yield Item((*parts, ""))
            for child in children:
                here = (*parts, clean(child.name))
                if _is_litter(child.name):
                    continue
                if child.is_dir(follow_symlinks=False):
                    folders.append((Path(child), here))
                elif child.is_file(follow_symlinks=False):
                    yield Item(here, Path(child), child.stat().st_size)
                else:
                    yield Item(here, problem="is a link, not a file. Put the file in its place")
        except OSError as error:
            if not parts:
                raise
            yield Item((*parts, ""), problem=f"cannot be read: {error.strerror}. Put that right")


def list_zip(archive: ZipFile) -> Iterator[Item]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_NAMES:
            with suppress(UnicodeError):  # many archivers write UTF-8 without saying so
                name = name.encode("cp437").decode()
        parts = parts_of(clean(name))
        depth = next((n for n, part in enumerate(parts) if _is_litter(part)), len(parts))
        if parts and depth == len(parts) and not name.endswith(("/", "\\")):
            yield Item(tuple(parts), (archive, info), info.file_size)
        elif depth:
            yield Item((*parts[:depth], ""))


def stem(name: str) -> str:
    """Return a file's name without its endings, as in "ann.lee.ipynb.txt"."""
    return re.sub(r"(?i)(?<=.)(\.(ipynb|py|tar)([.~:].*)?|\.\w+)$", "", name).strip() or name


def by_owner(items: Iterable[Item]) -> dict[str, list[Item]]:
    """Share a plain folder out by its subfolders' names and its files' stems."""
    owners = defaultdict(list)
    for item in items:
        first, *rest = item.parts
        owners[first if rest else stem(first)].append(item)
    return owners


def inside(items: Iterable[Item]) -> list[Item]:
    """Return the items without the folder that holds them."""
    return [item.at(*item.parts[1:]) if item.parts[1:] else item for item in items]


def named(items: Iterable[Item]) -> dict[str, Item]:
    """Name one student's files, keeping namesakes apart."""
    files: dict[str, Item] = {}
    for item in items:
        if item.place and not is_litter(item.path):
            name = item.path
            while name in files:
                name = f"copy {len(files)}/{name}"
            files[name] = item
    return files


def read_items(files: Mapping[str, Item]) -> Files:
    check_sizes({name: item.size for name, item in files.items()})
    read: Files = {}
    for name, item in files.items():
        if isinstance(item.place, tuple):
            read |= read_zip(item.place[0], {name: item.place[1]})
        elif item.place:
            try:
                read[name] = item.place.read_bytes()
            except OSError as error:
                raise SeminarError(
                    f"{name} cannot be read: {error.strerror}. Put that right and grade again."
                ) from None
    return read


def peek(item: Item) -> str:
    """Return a file's text, or none if it cannot be read: its student is told of that later."""
    with suppress(SeminarError):
        return b"".join(read_items({item.path: item}).values()).decode(errors="replace")
    return ""
