import codecs

import pytest

from grader.course.loading import load_assignment
from grader.hashing import fingerprint
from grader.release.kit import kit_files
from grader.release.solutions import solution_files
from tests.authoring.courses import succeeds


@pytest.mark.slow
def test_a_course_is_the_same_with_a_byte_order_mark_and_windows_line_ends(course):
    def released():
        assignment = load_assignment(course)
        files = kit_files(assignment) | solution_files(assignment)
        return {name: fingerprint(data) for name, data in files.items() if "_kit/" not in name}

    succeeds(course, "stubs")
    before = released()
    for path in course.rglob("*"):
        if path.suffix in (".py", ".md", ".toml"):
            path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
    assert "The stubs are current" in succeeds(course, "stubs")
    succeeds(course, "verify")
    assert released() == before
