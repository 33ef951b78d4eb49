"""Courses of one's own, as small changes to the one that `sgdkit new` writes."""

from tests.answers import replaced, sgdkit
from tests.commands import output_of

SOLUTION, CHECKS = "solutions/quadrature.py", "exercises/test_quadrature.py"


def edit(folder, name, old, new):
    (folder / name).write_text(replaced((folder / name).read_text("utf-8"), old, new), "utf-8")


def succeeds(folder, command, **options):
    return output_of(sgdkit(*command.split(), cwd=folder, **options))
