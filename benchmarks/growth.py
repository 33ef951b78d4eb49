"""How the time of whole commands grows with a hand-in that is ten times as large."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.shapes import MODULE, SHAPES
from benchmarks.timing import SGDKIT, Figure, timed
from grader.storage import write_atomically

_MAIN = ("scratch cells", "assignments in reverse order")  # these go through every command
_COMMANDS = {
    "grade": lambda work: [work.parent, "--students=*", "--out", f"{work.parent} graded"],
    "check": lambda work: ["--path", work],
    "pack": lambda work: ["--path", work, "--out", work.parent / "packed.zip"],
}


def growth(folder: Path) -> Iterator[Figure]:
    """The other shapes take turns, since the three commands read a hand-in in the same way."""
    course = folder / "growth.toml"
    course.write_text(f'exercises = ["{MODULE}"]\n', "utf-8")
    for (name, shape), turn in zip(SHAPES.items(), cycle(_COMMANDS)):
        for command in _COMMANDS if name in _MAIN else [turn]:
            seconds = []
            for size in (shape.size, 10 * shape.size):
                work = folder / "growth" / f"{name} {command} {size}" / "ann"
                for path, text in shape.files(size).items():
                    write_atomically(work / path, text.encode())
                # Without a classmate, a hand-in of many folders would be taken for the class.
                write_atomically(work.parent / "bob" / f"{MODULE}.py", b"")
                arguments = command, *_COMMANDS[command](work), "--course", course
                seconds.append(timed(*SGDKIT, *arguments, cwd=folder).seconds)
            small, large = seconds
            figure = f"{large / small:.1f}x the time: {large:.2f} s against {small:.2f} s"
            yield f"{command}, {name} ({10 * shape.size:,})", figure
