"""Judge each step of a derivation, and then the whole."""

from dataclasses import dataclass

from ..verdicts import Diagnosis, Step
from . import terms
from .field import Field, Undefined, Values
from .lines import split_lines, split_reason
from .parser import suggest
from .terms import Term, Unreadable
from .theorem import ALGEBRA, Theorem, fold
from .worlds import Worlds

MAX_CHARACTERS = 10_000
MAX_LINES = 60

UNDEFINED = "Given the facts, this line divides by zero or inverts a matrix that has no inverse."
NOT_THE_START = "The first line must be the given left side."


@dataclass(frozen=True)
class Reading:
    """A derivation, as judged."""

    steps: list[Step]  # the first line included
    proved: bool
    attempted: bool
    message: str


class Checker:
    """Checks derivations of one theorem. Raises ValueError if its worlds cannot be built."""

    def __init__(self, theorem: Theorem, seed: int) -> None:
        self.theorem = theorem
        self._reasons = [ALGEBRA, *theorem.facts]
        self._spellings = {"linearity": ALGEBRA} | {fold(name): name for name in self._reasons}
        self._field = Field(seed)
        self._values = Worlds(theorem, self._field).stack()
        goal = theorem.equation(f"{theorem.left} = {theorem.right}")
        self._left, self._right = goal.args
        try:
            for term in (goal, *map(theorem.equation, theorem.facts.values())):
                self._field.evaluate(term, self._values)
        except Undefined:
            raise ValueError(
                "The theorem divides by zero or inverts a singular matrix. "
                "Check its inverses, and that the largest dimension is called n."
            ) from None

    def check(self, text: str) -> Reading:
        """Judge any text. Nothing is remembered from one call to the next."""
        if len(text) > MAX_CHARACTERS:
            return _refusal(f"{MAX_CHARACTERS:,} characters")
        lines = split_lines(text)
        if len(lines) > MAX_LINES:
            return _refusal(f"{MAX_LINES} lines")

        parser, values = self.theorem.parser.fork(), dict(self._values)
        steps: list[Step] = []
        above, gap = self._left, False
        for line in lines:
            expression, cited, column = split_reason(line)
            term, reasons = None, []
            try:
                latex = ""
                parsed = parser.parse(expression)
                latex = parsed.latex
                self._field.evaluate(parsed, values)
                term = parsed
                reasons = self._spell(cited, column) if steps else [ALGEBRA]
                diagnosis, message = self._judge(self._support(above, term, values), reasons)
                place = None
            except Unreadable as error:
                diagnosis, message, place = error.diagnosis, str(error), error.column
            except Undefined:
                diagnosis, message, place = Diagnosis.FALSE, UNDEFINED, None
            if term and place is None and diagnosis is not Diagnosis.VALID:
                if not steps:
                    message = NOT_THE_START
                elif gap:
                    diagnosis = Diagnosis.NOT_UNDERSTOOD
                    message = "This step cannot be judged until the line above is mended."
            fact = ", ".join(reasons) if steps else ""
            steps.append(Step(line, latex, fact, diagnosis, message, place))
            above, gap = term or above, term is None
        return self._conclude(steps, above, values)

    def _spell(self, cited: list[str], column: int) -> list[str]:
        """Return the declared names of the facts cited, or else just algebra."""
        facts = []
        for reason in cited:
            name = self._spellings.get(fold(reason))
            if name is None:
                error = Unreadable(
                    f"{reason[:40]} is not a fact here. {suggest(reason, self._reasons)}"
                )
                error.column = column
                raise error
            if name != ALGEBRA and name not in facts:
                facts.append(name)
        return facts or [ALGEBRA]

    def _support(self, above: Term, term: Term, values: Values) -> list[str] | None:
        """Return the reasons that each make two terms equal; None if even all together do not."""
        difference = self._field.evaluate(terms.difference(above, term), values)
        differs = difference.any(axis=(-2, -1)).reshape(-1).tolist()
        if differs[-1]:
            return None
        # Between two constants there is one answer for all worlds.
        differs *= len(self._reasons)
        return [reason for reason, no in zip(self._reasons, differs, strict=False) if not no]

    def _judge(self, support: list[str] | None, reasons: list[str]) -> tuple[Diagnosis, str]:
        if support is None:
            return Diagnosis.FALSE, "This does not equal the line above, even given all the facts."
        if not support:
            return Diagnosis.TWO_FACTS, "This is true, but it needs more than one fact. Split it."
        if len(reasons) > 1:
            return Diagnosis.OTHER_REASON, "This is true, but one reason is enough. Cite only that."
        if reasons[0] in support:
            return Diagnosis.VALID, ""
        if reasons == [ALGEBRA]:
            return (
                Diagnosis.OTHER_REASON,
                "This is true, but not by algebra alone. Cite a fact after “by”.",
            )
        return Diagnosis.OTHER_REASON, f"This is true, but not by {reasons[0]}. Cite another fact."

    def _conclude(self, steps: list[Step], last: Term, values: Values) -> Reading:
        failed = [i for i, step in enumerate(steps) if step.diagnosis is not Diagnosis.VALID]
        if not steps or (len(steps) == 1 and steps[0].latex == self._left.latex):
            return Reading(steps, False, False, "The derivation has no steps yet.")
        if failed and failed[0] == 0:
            message = "The derivation does not start at the given left side."
        elif failed:
            message = f"Step {failed[0]} fails: {steps[failed[0]].diagnosis}."
        elif self._arrives(last, values):
            return Reading(steps, True, True, "The theorem is proved.")
        else:
            message = "Every step is valid, but the derivation stops short of the right side."
        return Reading(steps, False, True, message)

    def _arrives(self, last: Term, values: Values) -> bool:
        try:
            return ALGEBRA in (self._support(last, self._right, values) or [])
        except Unreadable:  # 0 and I can link lines of unlike shapes
            return False


def _refusal(limit: str) -> Reading:
    return Reading([], False, True, f"The derivation is past the limit of {limit}, so shorten it.")
