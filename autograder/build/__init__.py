"""Make what leaves the course: notebooks and Otter's test files."""
