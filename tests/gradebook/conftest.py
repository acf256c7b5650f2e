import pytest

from autograder.gradebook import Gradebook
from tests.gradebook.classes import outline


@pytest.fixture
def path(tmp_path):
    return tmp_path / "private" / "gradebook.sqlite"


@pytest.fixture
def book(path):
    with Gradebook(path, "week1") as book:
        book.set_outline(outline(), "v1")
        yield book
