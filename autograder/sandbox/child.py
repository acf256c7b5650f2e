"""Inside the sandbox: run statements, call answers, and reply in plain data, a line each.

The student's code can change all of this. The grader trusts nothing that it sends.
"""

import inspect
import marshal
import os
import pickle
import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import seed as seed_numpy

from autograder.checking.values import dumps, plain, revive

_seed_python, _load, _unpickle, _exit = random.seed, marshal.loads, pickle.loads, os._exit


class Child:
    def __init__(self, channel: int, names: dict[str, Any]) -> None:
        self._requests = open(channel, "rb", closefd=False)  # noqa: SIM115 (open for life)
        self._replies = open(channel, "wb", closefd=False)  # noqa: SIM115
        self._names = names
        self._answers: dict[str, Any] = {}
        self._depth = sys.getrecursionlimit()

    def serve(self) -> None:
        self._send("ready")
        while True:
            request, *details = self._receive()
            getattr(self, request)(*details)

    def _receive(self) -> Any:
        return _unpickle(self._requests.read(int.from_bytes(self._requests.read(4))))

    def _send(self, *message: Any) -> None:
        self._replies.write(dumps(message).encode() + b"\n")
        self._replies.flush()

    def _guarded(self, action: Callable[[], Any]) -> tuple[Any, str, str]:
        """Return what `action` gives, the error that it raises, and any package that it lacks."""
        try:
            return action(), "", ""
        except MemoryError:
            _exit(12)  # what filled the memory may still be held, so start afresh
        except BaseException as error:
            missing = error.name if isinstance(error, ModuleNotFoundError) else ""
            return None, f"{type(error).__name__}: {error}"[:500], missing or ""
        finally:
            if sys.getrecursionlimit() < self._depth:
                sys.setrecursionlimit(self._depth)

    def begin(self, folder: str, kinds: dict[str, str]) -> None:
        self._kinds = kinds
        os.chdir(folder)
        sys.path[:0] = ["", folder]
        _seed()

    def run(self, statements: list[tuple[bytes, str, bool]]) -> None:
        """Run each, and say which answers it gave.

        Beside its code comes the name whose starter it is, if any, and whether it only borrows
        names from a library. Neither kind displaces an answer.
        """
        names, answers = self._names, self._answers
        for code, starter, borrowed in statements:
            before = {name: names.get(name) for name in self._kinds}
            error = missing = ""
            if starter not in answers:
                _, error, missing = self._guarded(lambda: exec(_load(code), names))  # noqa: B023
            given = [
                name
                for name, kind in self._kinds.items()
                if names.get(name, before[name]) is not before[name]
                and name != starter
                and not (borrowed and name in answers)
                and (kind != "function" or callable(names[name]))
            ]
            answers.update((name, names[name]) for name in given)
            self._send("done", given, error, missing)

    def values(self, wanted: list[str]) -> None:
        for name in wanted:
            self._send("done", *self._guarded(lambda: plain(self._answers[name])))  # noqa: B023

    def call(self, name: str, inputs: list[bytes], helpers: list[str]) -> None:
        """Call an answer on each input, with the reference standing in for `helpers`."""
        names = self._names
        changes = {
            other: answer
            for other, answer in self._answers.items()
            if callable(answer) and (other == name or not callable(names.get(other)))
        }
        for helper in helpers:
            own, stand_in = self._answers.get(helper), self._stand_in(helper)
            aliases = [alias for alias, value in names.items() if own and value is own]
            changes |= dict.fromkeys([helper, *aliases], stand_in)
        kept = {changed: names[changed] for changed in changes if changed in names}
        names.update(changes)
        _seed()
        for packed in inputs:
            outcome = self._guarded(
                lambda: plain(self._answers[name](*revive(_unpickle(packed))))  # noqa: B023
            )
            self._send("done", *outcome)
        for changed in changes:
            names.pop(changed, None)
        names.update(kept)

    def _stand_in(self, helper: str) -> Callable[..., Any]:
        def ask(*arguments: Any, **options: Any) -> Any:
            if options and helper in self._answers:  # the student's names may not be ours
                bound = inspect.signature(self._answers[helper]).bind(*arguments, **options)
                arguments, options = bound.args, {}
            arrays = [
                np.asarray(a) if isinstance(a, list) else a for a in (*arguments, *options.values())
            ]
            self._send("ask", helper, plain(arrays))
            value, error = self._receive()
            if error:
                raise ValueError(error)
            return tuple(revive(value)) if isinstance(value, list) else revive(value)

        return ask


def _seed() -> None:
    _seed_python(0)
    seed_numpy(0)
