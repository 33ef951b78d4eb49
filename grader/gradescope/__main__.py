"""`grade SUBMISSION RESULTS` for run_autograder, and `prove` for setup.sh."""

import sys
import time
import traceback
from functools import partial
from pathlib import Path

from grader.course.loading import load_assignment
from grader.gradescope import SEED
from grader.gradescope.results import to_results
from grader.gradescope.timetable import SECONDS, mark_in_time
from grader.handins.reading import read_path
from grader.judging.marking import open_marker, reference_submission
from grader.running.launchers import prepared_confinement
from grader.storage import write_atomically
from grader.submission.written import written_answers
from grader.views.message import account


def grade(handin: Path, results: Path) -> int:
    deadline = time.monotonic() + SECONDS
    assignment, record = load_assignment(), None
    as_results = partial(to_results, assignment.exercises, title=assignment.title)
    try:
        confinement = prepared_confinement(assignment)
        submission = read_path(handin, assignment.course)
        written = written_answers(submission, assignment.questions)
        for record in mark_in_time(submission, assignment, SEED, confinement, deadline):
            record.written = written
            write_atomically(results, as_results(record))
    except Exception:
        write_atomically(results, as_results(record, traceback.format_exc()))
        traceback.print_exc()
        return 3
    return 0


def prove() -> int:
    """Whether the reference earns full marks with this Python and these libraries."""
    with open_marker(load_assignment(), seed=SEED) as marker:
        record = marker.mark(reference_submission(marker.course), "reference")
    if record.score is None:
        print("The reference cannot be graded.", *record.held)
        return 1
    if failed := record.first_to_mend:
        print("\n".join(account(failed)))
    print(f"The reference earns {record.score:g} of {record.max_score:g}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(prove() if sys.argv[1] == "prove" else grade(*map(Path, sys.argv[2:])))
