"""Run a student's statements and calls under confinement.

`session` and `process` run in the trusted grader. `parent`, `child`, `habits` and `confinement` run
in a fresh interpreter that never sees the course.
"""
