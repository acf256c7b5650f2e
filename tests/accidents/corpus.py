"""Simulated messy submissions of `regression`, each with the outcome that it deserves.

A model wrote them without sight of the grader's code, from one rule: an accident costs the
questions that it touches and no others, and the student is told what happened.
"""

from tests.accidents import corpus_cells, corpus_files, corpus_marks, corpus_state

CORPUS = [*corpus_cells.CASES, *corpus_state.CASES, *corpus_marks.CASES, *corpus_files.CASES]
