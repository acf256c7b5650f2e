"""Write the notebooks of a simulated class, from the course's own methods and mistakes."""

import ast
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from random import Random

from autograder.build.handout import Handout
from autograder.course import Derivation, Function, Number, Question, Written, source
from autograder.course.drawing import solve

_RESULTS = ("", "", "", "answer", "result", "out")  # what a student calls the value returned


@dataclass
class Simulated:
    answers: dict[str, str] = field(default_factory=dict)
    mistakes: dict[str, str] = field(default_factory=dict)  # those planted, by question


def simulate(handout: Handout, count: int, seed: int = 0) -> Iterator[Simulated]:
    """Yield students of differing skill, who meet questions of differing difficulty."""
    rng = Random(seed)
    difficulty = {question.name: rng.uniform(0.3, 1.5) for question in handout.questions}
    for _ in range(count):
        student, weakness = Simulated(), rng.betavariate(1.4, 4.5)
        for place, question in enumerate(handout.questions):
            if rng.random() > weakness * 0.6 * place / len(difficulty):  # blanks come late
                wrong = rng.random() < weakness * difficulty[question.name]
                student.answers[question.name] = _answer(rng, handout, student, question, wrong)
        yield student


def _answer(rng: Random, handout: Handout, student: Simulated, q: Question, wrong: bool) -> str:
    if isinstance(q, Derivation):
        return q.assignment(_derivation(rng, q, wrong))
    if isinstance(q, Written):
        sentences = re.split(r"(?<=\.)\s+(?=[A-Z])", q.model)
        kept = rng.sample(range(len(sentences)), 1 if wrong else rng.randint(1, len(sentences)))
        return " ".join(sentences[place] for place in sorted(kept))
    assert isinstance(q, Function | Number)
    method = q.reference
    if wrong and q.mistakes:
        # As in a real class, a question's first mistakes are its common ones.
        method = rng.choices(q.mistakes, [0.45**rank for rank in range(len(q.mistakes))])[0]
        student.mistakes[q.name] = method.__name__
    elif isinstance(q, Function):
        method = rng.choice([q.reference, *q.alternatives])
    if isinstance(q, Number):
        value = solve(handout.parameters[q.name], method, []).expected
        return f"{q.name} = {value:.{q.figures + rng.randint(1, 3)}g}"
    earlier = (handout.assignment.questions[name] for name in student.answers)
    own = [other.reference for other in earlier if isinstance(other, Function)]
    return function_answer(q, method, own if method is q.reference else [], rng.choice(_RESULTS))


def function_answer(
    question: Function,
    method: Callable[..., object],
    given: Collection[object] = (),
    result: str = "",
) -> str:
    """Write `method` as an answer. `given` holds the references whose answers it may call."""
    code = source.standalone(method, given, "ANSWER")
    for helper in re.findall(r"^def (?!ANSWER)(\w+)", code, re.MULTILINE):
        private = f"raw_{helper}" if helper == question.name else f"{helper}_for_{question.name}"
        code = re.sub(rf"(?<![.\w]){helper}(?=\()", private, code)
    tree = ast.parse(code.replace("ANSWER", question.name))
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    answer = tree.body[-1]
    assert isinstance(answer, ast.FunctionDef)
    last = answer.body[-1]
    if result and isinstance(last, ast.Return) and last.value:
        answer.body[-1:] = ast.parse(f"{result} = {ast.unparse(last.value)}\nreturn {result}").body
    return ast.unparse(tree)


def _derivation(rng: Random, question: Derivation, wrong: bool) -> str:
    first, *steps = re.split(r"\n\s*(?==)", question.model)
    steps = [" ".join(step.split()) for step in steps]
    citing = [place for place, step in enumerate(steps) if not step.endswith("by algebra")]
    place = rng.choice(citing[:2])
    if wrong:
        slip = rng.random()
        if slip < 0.4:
            steps[place] = re.sub(r"by \w+$", "by algebra", steps[place])
        elif slip < 0.7:
            steps = [f"= {question.theorem.right} by algebra"]
        else:
            steps = steps[: max(len(steps) - 2, 1)]
    if rng.random() < 0.5:
        times = rng.randint(2, 99)
        steps.insert(0, f"= {times} * ({first}) - {times - 1} * ({first}) by algebra")
    text = "\n".join([first, *steps])
    return text.replace(".T", "'").replace("**", "^") if rng.random() < 0.4 else text
