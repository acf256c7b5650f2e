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
from autograder.records import Standing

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
    print(f"Marks:  {out / 'grades.csv'}\nReport: {out / 'report.html'}")


def rehearse(
    course: Course, name: str, means: Means, paths: Sequence[Path], sheets: Sequence[Path]
) -> None:
    known = name in Gradebook.assignments(course.gradebook)
    with Gradebook(course.gradebook, name) as book, book.rehearsal() as copy:
        before = {s.person.student: s for s in copy.standings()} if known else {}
        _grade(course, copy, means, paths, sheets)
        after = copy.standings()
    moves = [(now, _moves(before.get(now.person.student), now)) for now in after]
    for now, changes in moves:
        if changes:
            _say(f"{now.person.student}: {'; '.join(changes)}")
    moved = sum(bool(changes) for _, changes in moves)
    print(f"{moved} of {len(after)} would change. Nothing was stored.")


def _moves(before: Standing | None, now: Standing) -> list[str]:
    def figures(standing: Standing) -> dict[str, float | None]:
        scores = {name: line.score for name, line in standing.lines.items()}
        return {"auto_total": standing.auto_total, **scores, "days late": standing.days_late}

    def shown(figure: float | None) -> str:
        return "empty" if figure is None else f"{figure:.4g}"

    if before is None:
        return [f"new, {now.status}, auto_total {shown(now.auto_total)}"]
    changes, old = [], figures(before)
    for name, new in figures(now).items():
        if (was := old.get(name)) != new:
            by = "" if was is None or new is None else f" ({new - was:+.4g})"
            changes.append(f"{name} {shown(was)} → {shown(new)}{by}")
    return changes + [f"{before.status} → {now.status}"] * (before.status != now.status)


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
