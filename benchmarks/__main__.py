"""Prints every figure of docs/speed.md."""

import platform
import tempfile
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.classes import UNUSUAL
from benchmarks.commands import one_by_one
from benchmarks.course import COURSE
from benchmarks.grading import at_scale, by_module
from benchmarks.growth import growth
from benchmarks.launchers import both_ways
from benchmarks.peers import side_by_side
from benchmarks.regrading import after_changes
from benchmarks.review import after_grading
from benchmarks.web import in_a_browser
from grader.course.bank import Bank
from grader.processes import usable_cores


class Part(StrEnum):
    peers = "peers"
    commands = "commands"
    modules = "modules"
    review = "review"
    scale = "scale"
    regrade = "regrade"
    growth = "growth"
    wasm = "wasm"
    web = "web"


def main(
    students: Annotated[int, typer.Option(min=2, help="The size of the class.")] = 200,
    sample: Annotated[int, typer.Option(min=2, help="How many of them the peers grade.")] = 12,
    unusual: Annotated[
        float, typer.Option(min=0, max=1, help="The share of right answers that are unusual.")
    ] = UNUSUAL,
    large: Annotated[
        int | None, typer.Option(min=10, help="The size of the large class. Default: ten times.")
    ] = None,
    scale: Annotated[bool, typer.Option(help="Also grade the large class.")] = True,
    module: Annotated[
        list[str] | None, typer.Option(help="Regrade after changes to just this. May be repeated.")
    ] = None,
    only: Annotated[
        list[Part] | None, typer.Option(help="Just this part. May be repeated.")
    ] = None,
) -> None:
    """Measure sgdkit, nbgrader and pytest side by side."""
    print(f"{usable_cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    Bank(COURSE, seed=0).load(COURSE.names)
    size = large or 10 * students
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = {
            Part.peers: side_by_side(folder, students, sample, unusual),
            Part.commands: one_by_one(folder),
            Part.modules: by_module(folder, sample, unusual),
            Part.review: after_grading(folder, size),
            Part.scale: at_scale(folder, students, size) if scale else (),
            Part.regrade: after_changes(folder, students, module or ()),
            Part.growth: growth(folder),
            Part.wasm: both_ways(folder, 3 * sample),
            Part.web: in_a_browser(folder),
        }
        for title, figure in chain(*(parts[each] for each in only or parts)):
            print(f"{title:40} {figure}", flush=True)


if __name__ == "__main__":
    typer.run(main)
