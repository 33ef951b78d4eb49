"""The instructor's choices: which exercises count, for how many points, within what limits."""

import math
import tomllib
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from grader.course.outline import ROOT, Exercise, all_exercises, choose
from grader.errors import UsageError

FILE_NAME = "sgdkit.toml"


@dataclass(frozen=True)
class Limits:
    """What one exercise may use, over all its checks."""

    cpu_seconds: float = 5
    memory_mb: float = 512


_LIMIT_RANGES = {"cpu_seconds": (0.5, 600), "memory_mb": (64, 65536)}


@dataclass(frozen=True)
class Settings:
    exercises: tuple[Exercise, ...] = field(default_factory=all_exercises)
    limits: Limits = Limits()

    @property
    def max_score(self) -> float:
        return round(sum(exercise.points for exercise in self.exercises), 2)

    def to_toml(self) -> str:
        """The text of a course file that gives these settings."""
        ids = "".join(f'    "{each.id}",\n' for each in self.exercises)
        points = "".join(f'"{each.id}" = {each.points}\n' for each in self.exercises)
        limits = "".join(f"{key} = {value}\n" for key, value in vars(self.limits).items())
        return f"exercises = [\n{ids}]\n\n[points]\n{points}\n[limits]\n{limits}"


def load_settings(path: Path | None = None) -> Settings:
    """Read the given course file, or else the one in this folder or the kit's, if any."""
    usual = (Path(FILE_NAME), ROOT / FILE_NAME)
    path = path or next((candidate for candidate in usual if candidate.is_file()), None)
    if path is None:
        return Settings()
    try:
        return _parse(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise UsageError(f"Cannot read the course file {path}: {error.strerror}.") from None
    except (ValueError, UsageError) as error:
        raise UsageError(f"{path}: {error}") from None


def _parse(table: dict[str, Any]) -> Settings:
    _refuse_unknown(table, ["exercises", "points", "limits"])
    exercises = all_exercises()
    if "exercises" in table:
        wanted = table["exercises"]
        if not (wanted and isinstance(wanted, list) and all(isinstance(w, str) for w in wanted)):
            raise UsageError('`exercises` must be a list such as ["gradients", "sgd.sgd"].')
        exercises = choose(wanted, exercises)
    limits = _section(table, "limits")
    _refuse_unknown(limits, [limit.name for limit in fields(Limits)])
    for key, value in limits.items():
        _require_number(key, value, *_LIMIT_RANGES[key])
    return Settings(_with_points(exercises, _section(table, "points")), Limits(**limits))


def _with_points(exercises: tuple[Exercise, ...], table: dict[str, Any]) -> tuple[Exercise, ...]:
    """A module's points are shared out in the usual proportions, after those set one by one."""
    totals = []
    for word, total in table.items():
        _require_number(word, total, 0, 10_000)
        group = [each for each in choose([word], all_exercises()) if each in exercises]
        if not group:
            raise UsageError(f"{word!r} has points, but `exercises` leaves it out.")
        totals.append((word, total, group))
    points: dict[str, float] = {}
    for word, total, group in sorted(totals, key=lambda entry: len(entry[2])):
        left = total - sum(points.get(each.id, 0) for each in group)
        rest = [each for each in group if each.id not in points]
        if left < -1e-9 or (not rest and not math.isclose(left, 0, abs_tol=1e-9)):
            raise UsageError(f"The points of {word!r} disagree with those of its exercises.")
        while rest:
            share = round(left * rest[0].points / sum(each.points for each in rest), 2)
            points[rest.pop(0).id] = share
            left -= share
    return tuple(replace(each, points=points.get(each.id, each.points)) for each in exercises)


def _section(table: dict[str, Any], name: str) -> dict[str, Any]:
    section = table.get(name, {})
    if not isinstance(section, dict):
        raise UsageError(f"`{name}` must be a table, starting with the line [{name}].")
    flat: dict[str, Any] = {}
    for key, value in section.items():
        # TOML reads an unquoted `sgd.sgd = 5` as a table within the table.
        inner = value if isinstance(value, dict) else {None: value}
        flat |= {key if sub is None else f"{key}.{sub}": each for sub, each in inner.items()}
    return flat


def _require_number(key: str, value: object, low: float, high: float) -> None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not low <= value <= high:
        raise UsageError(f"{key!r} must be a number from {low} to {high}, not {value!r}.")


def _refuse_unknown(table: dict[str, Any], known: list[str]) -> None:
    for key in table:
        if key not in known:
            close = get_close_matches(key, known, n=1)
            advice = f"Did you mean {close[0]}?" if close else f"Known are {', '.join(known)}."
            raise UsageError(f"There is no setting {key!r}. {advice}")
