"""What `grade`, `demo` and `export` print."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from autograder import lms, reports
from autograder.course import Course
from autograder.gradebook import Gradebook
from autograder.grading.classroom import Means, grade, refresh

Figures = dict[str, float | str | None]

LISTED = 15  # the report has the rest


def _say(line: str) -> None:
    """Print a line that holds students' text, with nothing in it that a terminal would obey."""
    print("".join(character if character.isprintable() else " " for character in line))


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Grading", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _grade(
    course: Course, book: Gradebook, means: Means, paths: Sequence[Path], sheets: Sequence[Path]
) -> int:
    with _progress_bar() as progress:
        count, notices = grade(course, book, means, paths, sheets, progress)
    for notice in notices:
        _say(notice)
    return count


def grade_and_report(
    course: Course,
    name: str,
    means: Means,
    paths: Sequence[Path],
    sheets: Sequence[Path],
    out: Path | None,
) -> None:
    out = out or course.private / name
    with Gradebook(course.gradebook, name) as book:
        count = _grade(course, book, means, paths, sheets)
        outline, standings = book.outline(), book.standings()
    reports.publish(outline, standings, out, jobs=means.jobs)
    tally = Counter(standing.status for standing in standings)
    print(
        f"Ran {count} of {len(standings)}: {tally['graded']} graded, "
        f"{tally['attention']} for attention, {tally['missing']} missing."
    )
    for standing in [s for s in standings if s.status == "attention"][:LISTED]:
        _say(f"- {standing.person.student}: {' '.join(standing.notes)[:300]}")
    late = sum(bool(standing.days_late) for standing in standings)
    extended = sum(bool(standing.person.extension) for standing in standings)
    if late or extended:
        print(f"{late} late, and {extended} with an extension.")
    print(f"Marks:  {out / 'grades.csv'}\nReport: {out / 'report.html'}")


def rehearse(
    course: Course, name: str, means: Means, paths: Sequence[Path], sheets: Sequence[Path]
) -> None:
    known = name in Gradebook.assignments(course.gradebook)
    with Gradebook(course.gradebook, name) as book, book.rehearsal() as copy:
        before, out_of = (_figures(copy), copy.outline().points()) if known else ({}, None)
        _grade(course, copy, means, paths, sheets)
        after = _figures(copy)
        if out_of not in (None, now := copy.outline().points()):
            print(f"The points available would go from {out_of:g} to {now:g}, for everybody.")
    moves = {student: _moves(before.get(student), now) for student, now in after.items()}
    for student, changes in moves.items():
        if changes:
            _say(f"{student}: {'; '.join(changes)}")
    print(f"{sum(map(bool, moves.values()))} of {len(after)} would change. Nothing was stored.")


def _figures(book: Gradebook) -> dict[str, Figures]:
    """Return everything about each student that a change could move."""
    outline = book.outline()
    figures: dict[str, Figures] = {}
    for standing in book.standings():
        final = standing.awarded(outline)
        figures[standing.person.student] = {
            "auto_total": standing.auto_total,
            **{name: line.score for name, line in standing.lines.items()},
            "penalty": round(standing.penalty_share * outline.points(), 6),
            "final %": final and round(100 * final / outline.points(), 6),
            "status": standing.status,
        }
    return figures


def _moves(before: Figures | None, now: Figures) -> list[str]:
    def shown(figure: float | str | None) -> str:
        return f"{figure:.4g}" if isinstance(figure, int | float) else figure or "empty"

    if before is None:
        return [f"new, {now['status']}, auto_total {shown(now['auto_total'])}"]
    changes = []
    for name, new in now.items():
        if (was := before.get(name)) != new:
            changes.append(f"{name} {shown(was)} → {shown(new)}")
            if isinstance(was, int | float) and isinstance(new, int | float):
                changes[-1] += f" ({new - was:+.4g})"
    return changes


def export_and_report(
    course: Course, name: str, sheet: Path, out: Path | None, *, auto_only: bool
) -> None:
    with Gradebook(course.gradebook, name) as book:
        refresh(course, book)
        outline, standings = book.outline(), book.standings()
    feedback = partial(reports.feedback_page, outline)
    upload = out or course.private / name / "upload"
    done = lms.export(outline, standings, sheet, upload, auto_only=auto_only, feedback=feedback)
    reports.publish(outline, standings, course.private / name)
    print(f"Filled in {done.filled} in {done.sheet}, and left out {len(done.left_out)}.")
    for who, why in done.left_out:
        _say(f"- {who}: {why}")
    for number, step in enumerate(done.steps, 1):
        _say(f"{number}. {step}")
