"""Turn an author's slip into one line: the file, the line, the cause and the remedy."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import SeminarError


def place(file: str, line: int | None) -> str:
    """Name a line of a course's file from the course's root, or return "" for any other file."""
    parts = Path(file).parts[-3:]
    for start, folder in enumerate(parts[:-1]):
        if folder in ("templates", "reference"):
            return f"{'/'.join(parts[start:])}:{line}"
    return ""


def place_of(function: Callable[..., object]) -> str:
    code = function.__code__
    return place(code.co_filename, code.co_firstlineno) or function.__name__


def current_place() -> str:
    """Name the innermost line of the course that is running."""
    frames = traceback.walk_stack(None)
    return next(filter(None, (place(frame.f_code.co_filename, n) for frame, n in frames)), "")


@contextmanager
def located() -> Iterator[None]:
    """Report an exception in the course's code or templates as a slip at its line."""
    try:
        yield
    except SeminarError:
        raise
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        places = [place(frame.f_code.co_filename, line) for frame, line in frames]
        if hasattr(error, "lineno") and (file := getattr(error, "filename", None)):
            places.append(place(file, error.lineno))
        if not any(places):
            raise
        cause = " ".join(str(getattr(error, "msg", error)).split()).rstrip(".")
        if type(error) is not ValueError:
            cause = f"{type(error).__name__}: {cause}. Correct that line and try again"
        raise SeminarError(f"{[*filter(None, places)][-1]}: {cause}.") from error
