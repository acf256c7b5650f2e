"""Time whole commands, from outside."""

import shutil
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.course import Course

BIN = Path(sys.executable).parent


def seconds(*command: object, cwd: Path | None = None, repeats: int = 1) -> float:
    """Return the median time of a command, which must succeed."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
    return statistics.median(times)


def seminar(course: Course, *arguments: object, repeats: int = 1) -> float:
    return seconds(BIN / "seminar", *arguments, cwd=course.root, repeats=repeats)


def forget(course: Course) -> None:
    shutil.rmtree(course.private)


def grading(course: Course, *arguments: object, repeats: int = 3, cpus: str = "") -> float:
    """Return the median time of `seminar grade`, with nothing left from an earlier run."""
    times, pinned = [], ["taskset", "-c", cpus] * bool(cpus)
    for _ in range(repeats):
        forget(course)
        times.append(seconds(*pinned, BIN / "seminar", "grade", *arguments, cwd=course.root))
    return statistics.median(times)


def peak_megabytes(course: Course, *arguments: object) -> float:
    """Return the most memory that all of a run's processes held at once, shared pages once."""
    forget(course)
    peak, command = 0, [str(BIN / "seminar"), "grade", *map(str, arguments)]
    with psutil.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL) as main:
        while main.poll() is None:
            with suppress(psutil.Error):
                family, total = [main, *main.children(recursive=True)], 0
                for process in family:
                    with suppress(psutil.Error):
                        total += process.memory_full_info().pss
                peak = max(peak, total)
            time.sleep(0.1)
    return peak / 1e6
