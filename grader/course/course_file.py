"""The keys of a course file, and their types.

Each type is annotated with how an error message describes it. msgspec checks one value at a time,
since its own messages name neither the value nor, in a table such as [points], the key.
"""

import tomllib
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from grader.errors import UsageError

Table = dict[str, Any]
Schema = TypeVar("Schema", bound=Struct)

Text = Annotated[str | None, "text in quotes"]
Names = Annotated[list[str] | None, 'a list of names, such as ["first", "second"]']
SomeNames = Annotated[
    Annotated[list[str], Meta(min_length=1)] | None, "a list of one or more names"
]
# It names folders too.
Name = Annotated[
    Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,39}\Z")] | None,
    "a name with only letters, digits, - and _, up to 40",
]
Section = Annotated[Table | None, "a table, starting with its name in square brackets"]
Points = Annotated[float, Meta(ge=0, le=10_000), "a number from 0 to 10000"]


class LimitSettings(Struct):
    cpu_seconds: Annotated[
        Annotated[float, Meta(ge=0.5, le=600)] | None, "a number from 0.5 to 600"
    ] = None
    memory_mb: Annotated[
        Annotated[float, Meta(ge=64, le=65536)] | None, "a number from 64 to 65536"
    ] = None


class Settings(Struct):
    """One assignment's: an [assignments.NAME] table, or the file's top level. None is "not set"."""

    exercises: SomeNames = None
    builds_on: Names = None
    earlier: Names = None
    practice: Names = None
    points: Section = None
    limits: Section = None
    questions: Section = None
    due: Any = None  # checked by `deadline.moment`
    late_percent_per_day: Annotated[
        Annotated[float, Meta(ge=0, le=100)] | None, "a number from 0 to 100"
    ] = None
    timezone: Text = None


class CourseFile(Settings):
    course: Text = None
    name: Name = None
    title: Text = None
    imports: Names = None
    bundled: Annotated[bool | list[str] | None, "a list of names, or true"] = None
    assignment: Annotated[
        Name, "an assignment's name. A table for one starts with a line like [assignments.hw1]"
    ] = None
    assignments: Annotated[
        dict[str, Table] | None, "tables that each start with a line like [assignments.hw1]"
    ] = None


def read_course_file(path: Path) -> CourseFile:
    try:
        return convert(tomllib.loads(path.read_text(encoding="utf-8-sig")), CourseFile)
    except OSError as error:
        raise UsageError(f"Cannot read the course file {path}: {error.strerror}.") from None
    except (ValueError, UsageError) as error:
        raise UsageError(f"{path}: {error}") from None


def convert(table: Table, schema: type[Schema]) -> Schema:
    types = _types_of(schema)
    for key in table:
        if key not in types:
            close = get_close_matches(key, types, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"Known are {', '.join(types)}."
            raise UsageError(f"There is no setting {key!r}. {advice}")
    return schema(**{key: checked(key, value, types[key]) for key, value in table.items()})


def checked(key: str, value: object, annotated_type: Any) -> Any:
    try:
        return msgspec.convert(value, annotated_type)
    except msgspec.ValidationError:
        description = get_args(annotated_type)[-1]
        raise UsageError(f"`{key}` is {value!r}, but must be {description}.") from None


def values_set(settings: Struct) -> Table:
    values = msgspec.structs.asdict(settings)
    return {key: value for key, value in values.items() if value is not None}


def overridden(defaults: Schema, settings: Struct) -> Schema:
    return msgspec.structs.replace(defaults, **values_set(settings))


@cache
def _types_of(schema: type[Struct]) -> dict[str, Any]:
    return {field.name: field.type for field in msgspec.structs.fields(schema)}
