import os
import unicodedata
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder import files as limits
from autograder.errors import SeminarError
from tests.lms.samples import (
    CLASS,
    LAYOUTS,
    MINA,
    WEI,
    ZOE,
    gradescope_export,
    put,
    take,
    zipped,
)

PACKINGS = ["download", "download.zip"]


def shape(taken):
    return {s: f if isinstance(f, str) else sorted(f) for s, f in taken.files.items()}


@pytest.mark.parametrize("wrapper", ["", "ST300-PS1-77/"])
@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_each_student_their_own_files(tmp_path, layout, packing, wrapper):
    own_zip = zipped({"ps1.ipynb": "inner"})
    expected = {s.number: {"my_1_2_ps.ipynb": s.email.encode(), "w.zip": own_zip} for s in CLASS}
    files = {
        wrapper + LAYOUTS[layout](s) + name: content
        for s in CLASS
        for name, content in expected[s.number].items()
    }
    files |= {"__MACOSX/._" + name: "litter" for name in list(files)} | {".DS_Store": ""}
    taken = take(put(tmp_path / packing, files))
    assert taken.files == expected
    assert taken.notices == ""


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_part_of_a_download_can_be_given_alone(tmp_path, layout):
    files = {LAYOUTS[layout](MINA) + name: name for name in ("ps1.ipynb", "help.zip")}
    root = put(tmp_path / "all", files)
    for paths in (
        [root],
        sorted(root.iterdir()),
        [root / name for name in files],
        [put(tmp_path / "one.zip", files)],
        [put(tmp_path / "held", {"one.zip": zipped(files), "Grades.csv": ""})],
    ):
        assert shape(take(*paths)) == {"4821": ["help.zip", "ps1.ipynb"]}


def test_moodle_oddities_lose_nobody(tmp_path):
    files = {
        ". Okoro_1_assignsubmission_file/code/ps1.ipynb": "",
        ". Okoro_1_assignsubmission_onlinetext/onlinetext.html": "",
        "Ann Lee_2_assignsubmission_file/.ipynb": "",
        "Default group_assignsubmission_file/ps1.ipynb": "",
        "Bo Wu_3_assignsubmission_file/hw_12_345_final.ipynb": "",
        "emailed.ipynb": "",
    }
    for packing in PACKINGS:
        found = shape(take(put(tmp_path / packing, files)))
        assert "holds no files" in found.pop("2")
        assert "student is not known" in found.pop("emailed.ipynb")
        assert found == {
            "1": ["code/ps1.ipynb", "onlinetext.html"],
            "3": ["hw_12_345_final.ipynb"],
            "Default group": ["ps1.ipynb"],
        }


def test_canvas_names(tmp_path):
    names = [
        "okoromina_LATE_1_901_ps1-1.ipynb",
        "liwei_late_2_902_a.ipynb",
        "liwei_late_2_903_a.ipynb",
        "anon_aB3xQ_904_ps1.ipynb",
        "LATE_anon_12345_905_ps1.ipynb",
        "núñezjosé_3_text.html",
        "7_4_link.html",
    ]
    taken = take(put(tmp_path / "submissions.zip", dict.fromkeys(names, "")))
    assert {student: len(files) for student, files in taken.files.items()} == {
        **dict.fromkeys(["1", "3", "4", "anon_aB3xQ", "anon_12345"], 1),
        "2": 2,
    }
    assert {s for s, p in taken.people.items() if p.flagged_late} == {"1", "2", "anon_12345"}


@pytest.mark.parametrize("packing", PACKINGS)
def test_gradescope_export(tmp_path, packing):
    files = gradescope_export({(MINA,): {"a.ipynb": "m"}, (WEI, ZOE): {"b.ipynb": "t"}})
    files["assignment_12_export/submission_9/c.ipynb"] = "unlisted"
    taken = take(put(tmp_path / packing, files))
    assert "student is not known" in taken.files.pop("submission_9")
    assert taken.files == {"0042": {"a.ipynb": b"m"}, "0043+0044": {"b.ipynb": b"t"}}
    assert taken.people["0042"].submitted == datetime(2026, 11, 10, 0, 5, 33, tzinfo=UTC)


def test_gradescopes_latest_submission_counts_wherever_it_is_listed(tmp_path):
    files = gradescope_export({(ZOE, WEI): {"a.ipynb": "new"}, (WEI, ZOE): {"a.ipynb": "old"}})
    metadata = "assignment_12_export/submission_metadata.yml"
    files[metadata] = files[metadata].replace("2026-11-09", "2026-11-10", 1)
    assert take(put(tmp_path / "export.zip", files)).files == {"0043+0044": {"a.ipynb": b"new"}}


def test_a_member_who_hands_in_alone_does_not_replace_the_teams_work(tmp_path):
    first = take(put(tmp_path / "a.zip", gradescope_export({(ZOE, WEI): {"a.ipynb": ""}})))
    alone = put(tmp_path / "b.zip", gradescope_export({(ZOE,): {"a.ipynb": ""}}))
    assert list(take(alone, after=first).files) == [ZOE.sid]


def test_nbgrader_folder_gives_this_assignment_and_its_time(tmp_path):
    files = {
        "ann/ps1/ps1.ipynb": "",
        "ann/ps1/timestamp.txt": "2026-11-09 16:05:33.120000 UTC",
        "ann/ps2/ps2.ipynb": "",
    }
    taken = take(put(tmp_path / "submitted", files))
    assert shape(taken) == {"ann": ["ps1/ps1.ipynb", "ps1/timestamp.txt"]}
    assert taken.people["ann"].submitted == datetime(2026, 11, 9, 16, 5, 33, 120000, UTC)
    assert take(put(tmp_path / "other", files)).people["ann"].submitted is None


PLAIN = {
    "ann.lee.ipynb": '"import numpy, tools\\n"',
    "ann.lee.py": "",
    "bob.zip": "not a zip",
    "cy/work/ps1.ipynb": "",
    "cy/.ipynb_checkpoints/ps1-checkpoint.ipynb": "",
    "dee.py": "# In[1]:",
    "eve.pdf": "",
    "fay_2026_11_09T16_05_33_120000.zip": "",
    "gus.ipynb.txt": "",
    "hal.ipynb": '"from dee import slope"',
    "tools.py": "from deeper import x",
    "deeper.py": "",
    "README.md": "",
    "marks.csv": "",
}


@pytest.mark.parametrize("wrapper", ["", "week 1/"])
@pytest.mark.parametrize("packing", PACKINGS)
def test_plain_folder(tmp_path, packing, wrapper):
    taken = take(put(tmp_path / packing, {wrapper + name: text for name, text in PLAIN.items()}))
    assert shape(taken) == {
        "ann.lee": ["ann.lee.ipynb", "ann.lee.py", "deeper.py", "tools.py"],
        "bob": ["bob.zip"],
        "cy": ["work/ps1.ipynb"],
        "dee": ["dee.py"],
        "eve": ["eve.pdf"],
        "fay_2026_11_09T16_05_33_120000": ["fay_2026_11_09T16_05_33_120000.zip"],
        "gus": ["gus.ipynb.txt"],
        "hal": ["hal.ipynb"],
    }
    assert all(name in taken.notices for name in ("tools.py", "README.md", "marks.csv"))


def test_a_shell_pattern_is_read_as_its_folder(tmp_path):
    flat = put(tmp_path / "flat", {name: text for name, text in PLAIN.items() if "/" not in name})
    assert take(*sorted(flat.iterdir())).files == take(flat).files
    files = {"ann/ps1.ipynb": "a", "bob/PS1 (1).ipynb": "b", "cy/mine.ipynb": "c"}
    nested = put(tmp_path / "nested", files)
    assert take(*sorted(nested.iterdir())).files == take(nested).files
    assert take(nested / "ann/ps1.ipynb", nested / "bob/PS1 (1).ipynb").files.keys() == {
        "ann",
        "bob",
    }


def test_a_late_folder_joins_its_class(tmp_path):
    first = take(put(tmp_path / "class", {"ann/ps1.ipynb": "", "bob/ps1.ipynb": ""}))
    put(tmp_path / "class", {"dan/ps1.ipynb": "", "ann/ps1.ipynb": "new"})
    assert take(tmp_path / "class/dan", after=first).people.keys() == {"ann", "bob", "dan"}
    assert take(tmp_path / "class/ann/ps1.ipynb", after=first).files == {
        "ann": {"ps1.ipynb": b"new"}
    }


@pytest.mark.parametrize(
    "names",
    [
        ["work.ipynb", "tools.py", "data/x.csv"],
        ["project/work.ipynb", "project/tools.py"],
        ["ps1.ipynb", "notes.ipynb"],
        ["work.ipynb", "work (1).ipynb"],
        ["work.ipynb", "old/work.ipynb"],
        ["work.ipynb", "Untitled2.ipynb"],
        ["ps1.py", "tools.py"],
        ["one.ipynb", "two.ipynb", "__zip_filename__"],
        ["inner.zip"],
        ["essay.pdf"],
        [],
    ],
)
def test_one_students_zip_stays_whole(tmp_path, names):
    path = put(tmp_path / "ann.zip", dict.fromkeys(names, ""))
    assert take(path).files == {"ann": {"ann.zip": path.read_bytes()}}


@pytest.mark.parametrize("pattern", ["{}.ipynb", "{}/ps1.ipynb", "{}.zip", "{}.py", "x/{}.ipynb"])
def test_a_small_class_in_a_zip_is_a_class(tmp_path, pattern):
    taken = take(put(tmp_path / "class.zip", {pattern.format(s): "" for s in ("ann", "anna")}))
    assert taken.files.keys() == {"ann", "anna"}
    assert "read as a class" in taken.notices


def test_a_class_of_one_keeps_its_subfolders_name(tmp_path):
    files = {"ann/ps1.ipynb": "", "ann/ps1 v2.ipynb": ""}
    assert shape(take(put(tmp_path / "class", files))) == {"ann": ["ps1 v2.ipynb", "ps1.ipynb"]}


def test_the_later_path_supersedes(tmp_path):
    early = put(tmp_path / "early", {"ann.ipynb": "1", "bob.ipynb": "1"})
    late = put(tmp_path / "late", {"ann.py": "2"})
    taken = take(early, late)
    assert taken.files == {"ann": {"ann.py": b"2"}, "bob": {"bob.ipynb": b"1"}}
    assert "ann.ipynb is superseded by ann.py" in taken.notices


def test_case_and_accents_in_names(tmp_path):
    decomposed = unicodedata.normalize("NFD", "Zoë")
    files = {"Ann.ipynb": "1", "ann.ipynb": "2", f"{decomposed}.ipynb": "3", "b.ipynb": ""}
    first = take(put(tmp_path / "class.zip", files))
    assert first.files.keys() == {"Ann", "ann", "Zoë", "b"}
    assert "nearly the same: Ann, ann" in first.notices
    assert take(put(tmp_path / "late", {"ZOË.ipynb": ""}), after=first).files.keys() == {"Zoë"}


def test_links_are_never_followed(tmp_path):
    secret = put(tmp_path / "solutions", {"ps1.ipynb": "secret"})
    root = put(tmp_path / "class", {"ann/ps1.ipynb": "own", "bob/notes.txt": ""})
    (root / "ann/tools.py").symlink_to(secret / "ps1.ipynb")
    (root / "bob/ps1.ipynb").symlink_to(root / "ann/ps1.ipynb")
    (root / "cy").symlink_to(secret)
    (root / "eve").mkdir()
    os.mkfifo(root / "dee.ipynb")
    taken = take(root)
    assert taken.files.pop("ann") == {"ps1.ipynb": b"own"}
    assert "holds no files" in taken.files.pop("eve")
    assert {s for s, why in taken.files.items() if "is a link" in why} == {"bob", "cy", "dee"}
    assert "ann/tools.py" in taken.notices


@pytest.mark.parametrize("packing", PACKINGS)
def test_a_limit_stops_one_student_only(tmp_path, monkeypatch, packing):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    monkeypatch.setattr(limits, "MAX_SUBMISSION_FILES", 2)
    files = {"ann.ipynb": "x" * 11, "cy.ipynb": "ok"} | {f"bob/{n}.ipynb": "" for n in range(3)}
    found = take(put(tmp_path / packing, files)).files
    assert "over the limit" in found["ann"]
    assert "over 2 files" in found["bob"]
    assert found["cy"] == {"cy.ipynb": b"ok"}


def test_a_damaged_member_stops_one_student_only(tmp_path):
    path = put(tmp_path / "class.zip", {"ann.ipynb": "precious", "bob.ipynb": "ok"})
    path.write_bytes(path.read_bytes().replace(b"precious", b"specious"))
    found = take(path).files
    assert "damaged" in found["ann"]
    assert found["bob"] == {"bob.ipynb": b"ok"}


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({}, "absent", "cannot be read"),
        ({"class.zip": zipped({"a.ipynb": ""})[:-9]}, "class.zip", "damaged"),
        ({"empty/.DS_Store": ""}, "empty", "holds no submissions"),
        ({"marks.csv": ""}, "marks.csv", "--sheet"),
        ({"x/submission_metadata.yml": "- ["}, "x", "damaged"),
    ],
)
def test_bad_paths_are_refused(tmp_path, files, path, message):
    with pytest.raises(SeminarError, match=message):
        take(put(tmp_path, files) / path)


PIECES = ["a", "B", "..", ".x", "", "1", "_", "a.ipynb", "a.py", "A_1_assignsubmission_file", "\\"]
PIECES += ["a_1_2_b.zip", "submitted", "ps1", "x.csv"]


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("/".join)))
def test_no_notebook_in_a_zip_is_lost_or_given_twice(tmp_path_factory, names):
    files = {name: f"<{n}>" for n, name in enumerate(names) if name}
    taken = take(put(tmp_path_factory.getbasetemp() / "any.zip", files))
    readable = [own for own in taken.files.values() if not isinstance(own, str)]
    everything = b"".join(content for own in readable for content in own.values())
    assert not any(".." in name.split("/") for own in readable for name in own)
    for name, text in files.items():
        if name.endswith(".ipynb") and not limits.is_litter(name):
            copies = everything.count(text.encode())
            assert copies == 1 or (copies == 0 and len(readable) < len(taken.files))
