"""What may stand in for the work of earlier assignments, so that it does not cost twice."""

from dataclasses import replace

from grader.course.assignment import Assignment
from grader.course.outline import Exercise
from grader.submission.program import Program
from grader.submission.source import Source, Submission


def with_earlier_stubs(submission: Submission, assignment: Assignment) -> Submission:
    """An earlier module that was not handed in again counts as one that was not started."""
    names = {id.partition(".")[0] for id in assignment.earlier}
    names -= {*submission.copies, *(each.module for each in assignment.exercises)}
    stubs = {
        each.name: Source(f"{each.name}.py", each.stub.read_text(encoding="utf-8-sig"))
        for each in assignment.modules
        if each.name in names and f"{each.name}.py" not in submission.files
    }
    if not stubs:
        return submission
    copies = submission.copies | {module: [stub] for module, stub in stubs.items()}
    return replace(
        submission,
        copies={module: copies[module] for module in assignment.course.names if module in copies},
        sources=submission.sources | {stub.name: stub for stub in stubs.values()},
        from_kit=submission.from_kit | {stub.name for stub in stubs.values()},
    )


def in_order_of_the_term(assignment: Assignment) -> list[Exercise]:
    """The course's exercises, with those of earlier assignments first."""
    return sorted(assignment.course.exercises, key=lambda each: each.id not in assignment.earlier)


def published_program(program: Program) -> Program:
    """The same program, with each published answer in place of the student's."""
    published = program.submission.published
    modules = {id.partition(".")[0]: source for id, source in published.items()}
    return Program(program.submission, program.modules | modules | published)
