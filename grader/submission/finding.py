"""Finds the copies of each module among a student's files, by what the files define."""

from codecs import BOM_UTF8
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib.util import decode_source

from grader.course.course import Course
from grader.submission import manifest
from grader.submission.files import DEBUG_MARK, File, Unread, folder_of, is_code, stem
from grader.submission.notebooks import is_notebook, read_notebook
from grader.submission.parsing import DEFINITION, UNPARSABLE, quietly_parse
from grader.submission.published import is_as_published, solved_in
from grader.submission.source import Source, Submission
from grader.submission.statements import statements_of

MAX_CODE_CHARACTERS = 500_000  # in one file
MAX_ANSWER_CHARACTERS = 2_000_000  # in all the files that define an exercise


def find_answers(
    course: Course,
    files: Iterable[File],
    unread: Iterable[Unread] = (),
    from_kit: Collection[str] = (),
) -> Submission:
    found = Submission(course, {}, {}, unread=list(unread), from_kit=frozenset(from_kit))
    for file in sorted(files, key=lambda file: file.path):
        if file.path.rpartition("/")[2] == manifest.NAME:
            if packed := manifest.read_manifest(file.data):
                found.manifests[folder_of(file.path)] = packed
            continue
        if file.data.removeprefix(BOM_UTF8).startswith(DEBUG_MARK.encode()):
            continue
        found.files[file.path] = file.data
        try:
            if is_code(file.path):
                found.sources[file.path] = read_source(file)
        except ValueError as error:
            found.unread.append(Unread(file.path, str(error), False, file.data))
    defined = {path: set(DEFINITION.findall(each.text)) for path, each in found.sources.items()}
    _set_aside_the_excess(found, defined)
    for source in found.sources.values():
        found.published.update(dict.fromkeys(solved_in(source), source))
    published = {
        path for path, each in found.sources.items() if is_as_published(each, course.exercise_names)
    }
    for module, names in course.names.items():
        paths = [
            path
            for path, definitions in defined.items()
            if definitions.intersection(names)
            or (stem(path) == module and path not in from_kit)
            or _is_package(found.sources[path], module, names)
        ]
        paths = [path for path in paths if path not in published] or paths
        copies = [found.sources[path] for path in _as_packed(found, module, paths)]
        if len(copies) > 1:
            found.parsed.extend(statements_of(each, course.exercise_names) for each in copies)
            copies.sort(
                key=lambda each: (-written_in(course, each, module), stem(each.name) != module)
            )
        if copies:
            found.copies[module] = copies
    return found


def written_in(course: Course, source: Source, module: str) -> int:
    """How many functions and methods of this module's exercises are more than stubs."""
    names = course.names[module]
    definitions = (
        each for each in statements_of(source, course.exercise_names) if each.is_definition
    )
    return sum({each.name: each.written for each in definitions if each.name in names}.values())


def read_source(file: File) -> Source:
    """Raises ValueError for what Python or Jupyter would refuse."""
    source = read_notebook(file) if is_notebook(file) else Source(file.path, _decoded(file.data))
    if len(source.text) > MAX_CODE_CHARACTERS:
        raise ValueError(f"it has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return source


def _is_package(source: Source, module: str, exercises: list[str]) -> bool:
    """Whether it is the `__init__.py` of a folder named after the module, and may offer answers."""
    is_named_so = f"/{source.name}".endswith(f"/{module}/__init__.py")
    return is_named_so and any(word in source.text for word in ("import *", *exercises))


def _set_aside_the_excess(found: Submission, defined: dict[str, set[str]]) -> None:
    """Each file that defines an exercise will be parsed. The smallest come first."""
    paths = (path for path, names in defined.items() if names & found.course.exercise_names)
    reason = f"it is past the limit of {MAX_ANSWER_CHARACTERS:,} characters in files of answers"
    total = 0
    for size, path in sorted((len(found.sources[path].text), path) for path in paths):
        if (total := total + size) > MAX_ANSWER_CHARACTERS:
            found.unread.append(Unread(path, reason, False, found.files[path]))
            del found.sources[path], defined[path]


def _decoded(data: bytes) -> str:
    with suppress(SyntaxError, UnicodeDecodeError, LookupError):
        if "\0" not in (text := decode_source(data)):
            return text
    with suppress(*UNPARSABLE):
        quietly_parse(data)  # Python does not decode comments
        return decode_source(data.decode(errors="replace").encode())
    raise ValueError("it is not UTF-8 text, so Python refuses it. Save it as UTF-8")


def _as_packed(found: Submission, module: str, paths: list[str]) -> list[str]:
    """Where a manifest names a module's files, no other in its folder counts."""
    named: list[str] = []
    deciding = set()
    for folder, packed in reversed(found.manifests.items()):
        own = [folder + path for path in packed.files.get(module, [])]
        if own and all(path in found.sources for path in own):
            named += own
            deciding.add(id(packed))
    others = (path for path in paths if id(found.manifest_of(path)) not in deciding)
    return [*dict.fromkeys([*named, *others])]
