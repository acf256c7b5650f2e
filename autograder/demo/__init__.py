"""A simulated class, graded by the real route."""
