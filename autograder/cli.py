"""The `seminar` command. Each command imports what it needs, so that --help is instant."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder.errors import SeminarError

if TYPE_CHECKING:
    from autograder.course import Course

app = typer.Typer(
    help="Build, check and grade a course's notebooks.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Name = Annotated[str, typer.Argument(metavar="ASSIGNMENT")]
Names = Annotated[
    list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="All, if none is named.")
]
Folder = Annotated[
    Path | None,
    typer.Option("--course", metavar="DIR", help="The course, if not in or above this folder."),
]


def _course(folder: Path | None) -> "Course":
    from autograder.course import Course

    return Course.find(folder)


@app.command()
def build(names: Names = None, folder: Folder = None) -> None:
    """Write the students' notebooks and the worked ones."""
    from autograder.build.notebooks import build

    course = _course(folder)
    for path in build(course, names or course.names()):
        print(f"Wrote {path.relative_to(course.root)}")


@app.command()
def verify(
    names: Names = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many secrets to try.")] = 30,
    folder: Folder = None,
) -> None:
    """Test the tests, and fail if one is unfair or weak."""
    from autograder.grading.verify import verify

    course, sound = _course(folder), True
    for name in names or course.names():
        problems = verify(course, name, seeds)
        print(f"{name}: {len(problems)} to mend" if problems else f"{name}: sound on {seeds} seeds")
        for problem in problems:
            print(f"- {problem}")
        sound = sound and not problems
    raise typer.Exit(0 if sound else 1)


def main() -> None:
    # Small matrices gain nothing from threads, and a process without threads is safe to fork.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"
    try:
        app()
    except SeminarError as error:
        sys.exit(f"seminar: {error}")
