"""Finds the answers among a student's files, by what the files define and not only by name."""

import io
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath

from grader.course.outline import EXERCISES, ROOT, names_by_module
from grader.submission.notebooks import read_notebook
from grader.submission.program import exercise_names
from grader.submission.source import Source, Submission
from grader.submission.statements import Statement, statements_of
from grader.worker.loader import is_provided

MAX_CODE_CHARACTERS = 500_000
_CODE_SUFFIX = re.compile(r"\.(py|ipynb)(?:\.(?:txt|py|json))?$", re.IGNORECASE)
_UUID = r"[0-9a-f]{8}-[0-9a-f-]{27}"
_COPY_SUFFIX = re.compile(
    rf"(?:-{_UUID}|[ _-]{{0,3}}(?:\(\d+\)|copy\d*)|[ _-]\d+){{1,4}}$", re.IGNORECASE
)


@dataclass(frozen=True)
class File:
    path: str  # inside the hand-in, with forward slashes
    data: bytes


def may_hold_answers(path: str) -> bool:
    """Whether a file is worth reading. Checks, pytest's hooks and the kit's own code never are."""
    parts = tuple(path.split("/"))
    name = parts[-1].lower()
    is_code = bool(_CODE_SUFFIX.search(name)) and not name.startswith(("test_", "conftest.", "._"))
    return is_code and _kit_code().isdisjoint([parts[-2:], parts[-3:]])


@cache
def _kit_code() -> set[tuple[str, ...]]:
    """How the path of each ends, as `cases/sgd.py` or `grader/lab/answers.py`."""
    packages = EXERCISES.glob("*/**/__init__.py")
    course = {file.parts[-2:] for each in packages for file in each.parent.glob("*.py")}
    return course | {file.relative_to(ROOT).parts for file in (ROOT / "grader").rglob("*.py")}


def find_answers(files: Iterable[File]) -> Submission:
    submission = Submission({})
    sources = []
    for file in sorted(files, key=lambda file: file.path):
        try:
            if may_hold_answers(file.path):
                sources.append(_read(file))
        except ValueError as error:
            _flag(submission, f"{file.path} could not be read: {error}.")
    for module, names in names_by_module().items():
        if source := _choose(module, names, sources, submission):
            submission.modules[module] = source
    _add_helpers(submission, sources)
    return submission


def _read(file: File) -> Source:
    text = io.TextIOWrapper(io.BytesIO(file.data), "utf-8-sig", errors="replace").read()
    if ".ipynb" in PurePosixPath(file.path).name.lower():
        if not text.strip():
            raise ValueError("it is empty")
        source = read_notebook(file.path, text)
    else:
        source = Source(file.path, text)
    if "\0" in text[:100]:
        raise ValueError("it is not UTF-8 text")
    if len(source.text) > MAX_CODE_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return source


def _choose(
    module: str, names: list[str], sources: list[Source], submission: Submission
) -> Source | None:
    defines = re.compile(rf"^[ \t]*(?:def|class)[ \t]+(?:{'|'.join(names)})\b", re.MULTILINE)
    candidates = [each for each in sources if _stem(each) == module or defines.search(each.text)]
    if not candidates:
        return None
    work = {source: _work_in(source, names) for source in candidates}
    best = max(candidates, key=lambda each: (*_progress(each, names), *_name_rank(each, module)))
    if not any(statement.binds.intersection(names) for statement in _statements(best)):
        state = "defines none of its exercises" if best.text.strip() else "is empty"
        _flag(submission, f"{best.name} {state}.")
    rivals = [
        source.name
        for source in candidates
        if not work[source].items() <= work[best].items()
        and _stem(source) not in names_by_module().keys() - {module}
    ]
    if rivals:
        _flag(
            submission,
            f"{best.name} was graded, and not {', '.join(rivals)}. The copy with the most answers "
            "counts, then one named after the module, then the highest copy number.",
        )
    return best


def _progress(source: Source, names: list[str]) -> tuple[int, int]:
    """How many answers are complete, and how many functions are written in the others."""
    partly = [each for each in _statements(source) if each.unwritten and each.binds & set(names)]
    return len(_work_in(source, names)), sum(each.written for each in partly)


def _work_in(source: Source, names: list[str]) -> dict[str, str]:
    """The text of each answer in which no stub is left."""
    return {
        name: _text_of(statement, source)
        for statement in _statements(source)
        for name in statement.binds.intersection(names)
        if not statement.unwritten
    }


def _text_of(statement: Statement, source: Source) -> str:
    return "\n".join(source.lines[statement.first_line - 1 : statement.last_line])


def _name_rank(source: Source, module: str) -> tuple[bool, bool, list[float], int]:
    path = PurePosixPath(source.name)
    copy = _COPY_SUFFIX.search(_CODE_SUFFIX.sub("", path.name))
    # Canvas turns to UUIDs once it has used up its numbers.
    parts = re.findall(rf"{_UUID}|\d+", copy[0], re.IGNORECASE) if copy else []
    numbers = [float(part) if part.isdigit() else math.inf for part in parts]
    return _stem(source) == module, "-checkpoint." not in path.name, numbers, -len(path.parts)


def _add_helpers(submission: Submission, sources: list[Source]) -> None:
    """Add the student's own modules that the answers name, the nearest of each name."""
    pending = list(submission.modules.values())
    while pending:
        user = pending.pop()
        folder = PurePosixPath(user.name).parent
        importing = [each for each in _statements(user) if "import" in _text_of(each, user)]
        words = {word.lower(): word for each in importing for word in each.uses}
        for source in sorted(sources, key=lambda each: _import_rank(each, folder)):
            name = words.get(_import_name(source)) or words.get(_stem(source))
            is_taken = name in submission.modules or _stem(source) in names_by_module()
            if name and not is_taken and not is_provided(name):
                submission.modules[name] = source
                pending.append(source)


def _import_rank(source: Source, folder: PurePosixPath) -> tuple[bool, bool]:
    return PurePosixPath(source.name).parent != folder, _import_name(source) != _stem(source)


def _import_name(source: Source) -> str:
    path = PurePosixPath(source.name)
    return (path.parent.name if path.stem == "__init__" else path.stem).lower()


def _stem(source: Source) -> str:
    """`Learning Rates (1).py.txt` becomes `learning_rates`."""
    name = _COPY_SUFFIX.sub("", _CODE_SUFFIX.sub("", PurePosixPath(source.name).name))
    return re.sub(r"[ -]", "_", name.lower())


def _statements(source: Source) -> tuple[Statement, ...]:
    return statements_of(source, exercise_names())


def _flag(submission: Submission, message: str) -> None:
    submission.notes.append(message)
    submission.flags.append(message)
