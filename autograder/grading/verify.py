"""Test the tests."""

from collections.abc import Iterator, Sequence

from autograder.build.handout import render
from autograder.checking.derivation import audit
from autograder.course import Course, Derivation, Function, Number, Question
from autograder.course.drawing import PUBLIC, number_from
from autograder.course.fairness import injustices, weaknesses
from autograder.course.slips import located

SEEDS = 30


def verify(course: Course, name: str, seeds: int = SEEDS) -> list[str]:
    """Return every problem with an assignment, each with its place and its remedy."""
    handout = render(course.load(name))
    tried = [f"verify-{number}" for number in range(seeds)]
    with located():
        return [line for question in handout.questions for line in _problems(question, tried)]


def _problems(question: Question, seeds: Sequence[str]) -> Iterator[str]:
    if isinstance(question, Derivation):
        for problem in audit(question.theorem, question.model, number_from(seeds)):
            yield f"{question.name}: {question.place}: {problem}"
    elif isinstance(question, Number):
        for seed in seeds:
            for variant in range(5):
                question.test(f"{seed}-{variant}")  # refuses parameters that cannot be told apart
    elif isinstance(question, Function):
        public = question.test(PUBLIC)
        found: dict[str, list[tuple[bool, str]]] = {}
        for test in (public, *map(question.test, seeds)):
            for problem in (*weaknesses(question, test, public), *injustices(question, test)):
                # The second line holds one seed's numbers.
                found.setdefault(problem.split("\n")[0], []).append((test is public, problem))
        for (in_public, problem), *more in found.values():
            where = f"{len(more) + (not in_public)} of {len(seeds)} hidden seeds"
            yield f"{question.name}, on {'the public cases and ' * in_public}{where}: {problem}"
