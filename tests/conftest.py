import pytest

from tests.running import ROOT, seminar


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside data sets are not in ../shared/data")
    return folder


@pytest.fixture
def course(tmp_path):
    """A new course, made as a user would make one."""
    seminar("init", tmp_path / "course")
    return tmp_path / "course"
