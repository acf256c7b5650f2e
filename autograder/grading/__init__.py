"""Run Otter's tests against sandboxed submissions, for one student or a class."""
