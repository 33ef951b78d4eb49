"""The students' kit: a course folder without solutions, and the engine as a wheel."""

from dataclasses import replace
from importlib.metadata import distribution, requires

import msgspec
import tomli_w

from grader.course import bank, lookalikes
from grader.course.assignment import Assignment
from grader.course.course import EXERCISES, LAB, Course
from grader.course.loading import FILE_NAME
from grader.course.outline import names_by_module
from grader.course.questions import lesson_for_students
from grader.hashing import fingerprint
from grader.release.publishing import Files, require_portable
from grader.release.selecting import handed_out
from grader.release.stubs import stub_of
from grader.release.student_wheel import student_requirements, student_wheel
from grader.release.templating import render
from grader.student.contents import CONTENTS, KIT, Contents
from grader.student.engine import engine_version
from grader.submission import answer_sheet


def kit_files(assignment: Assignment) -> Files:
    course, files = assignment.course, students_course(assignment)
    require_portable(files)
    project, needs = distribution("sgdkit"), student_requirements(requirements(), course)
    wheel_name, wheel = student_wheel(project, needs, files)
    files |= {
        "README.md": render(
            "kit-readme.md",
            assignment=assignment,
            modules=list(names_by_module(assignment.exercises)),
            first=assignment.exercises[0],
            has_primer=f"{EXERCISES}/numpy.md" in files,
            has_lab=any(name.startswith(f"{EXERCISES}/{LAB}/") for name in files),
        ),
        "pyproject.toml": render("kit-pyproject.toml", project=project.metadata, needs=needs),
        ".gitignore": render("kit-gitignore"),
        f"{KIT}/LICENSE": (project.read_text("licenses/LICENSE") or "").encode(),
        f"{KIT}/backend.py": render("kit-backend.py", wheel=wheel_name),
        f"{KIT}/{wheel_name}": wheel,
    }
    contents = Contents(
        course=course.name,
        title=course.title,
        assignment=assignment.name,
        course_file=files[FILE_NAME].decode(),
        modules=[each.name for each in assignment.modules],
        practice=list(assignment.practice),
        exercises=[each.id for each in assignment.exercises],
        graded_before=list(assignment.earlier),
        engine=engine_version(),
        imports=list(course.imports),
        files={name: fingerprint(data) for name, data in files.items()},
    )
    return files | {CONTENTS: contents.encode()}


def requirements() -> list[str]:
    """What the project needs without any extra."""
    return [each for each in requires("sgdkit") or [] if "extra ==" not in each]


def students_course(assignment: Assignment) -> Files:
    """A course folder with the assignment and what it builds on, and without solutions."""
    course, names = assignment.course, [each.name for each in assignment.modules]
    files = {name: path.read_bytes() for name, path in handed_out(assignment).items()}
    # Generated, not copied: someone may have tried their hand in the course's own stubs.
    files |= {f"{EXERCISES}/{each.name}.py": stub_of(each).encode() for each in assignment.modules}
    for module in assignment.modules:
        if (name := f"{EXERCISES}/{module.lesson.name}") in files and assignment.withheld:
            files[name] = lesson_for_students(module, assignment.withheld).encode()
    if assignment.questions:
        files[f"{EXERCISES}/{answer_sheet.NAME}"] = answer_sheet.stub(assignment.questions).encode()
    files |= bank_files(course, names, bank.KIT)
    for module in assignment.modules:
        for tables in lookalikes.read_tables(course, module)[:1]:
            path = f"{EXERCISES}/{bank.SHIPPED}/{lookalikes.file_name(course, module)}"
            files[path] = msgspec.msgpack.encode(tables)
    described = {"name": course.name, "title": course.title, "imports": course.imports}
    earlier = tuple(each for each in assignment.earlier if each.partition(".")[0] in names)
    table = described | replace(assignment, earlier=earlier).to_table()
    return files | {FILE_NAME: tomli_w.dumps(table).encode()}


def bank_files(course: Course, modules: list[str], draw: str) -> Files:
    return {
        f"{EXERCISES}/{bank.SHIPPED}/{bank.file_name(course, module, draw)}": (
            msgspec.msgpack.encode(part)
        )
        for module, part in bank.read_or_draw(course, modules, draw).items()
    }
