"""Decides for each student how much must be done again: nothing, the points, or the marking."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.classroom.current import Plan
from grader.classroom.fingerprints import Fingerprints, is_graded_from
from grader.classroom.jobs import Job
from grader.classroom.new_points import Rescoring
from grader.decisions.ledger import Ledger
from grader.record import Fingerprint, Record


@dataclass(frozen=True)
class Workload:
    jobs: list[Job]
    rescorings: list[Rescoring]  # of records that lack only the new points


def workload(
    plan: Plan,
    records: Mapping[str, Record],
    fingerprints: Fingerprints,
    ledger: Ledger,
    source: str,
) -> Workload:
    jobs, rescorings = [], []
    for name, hand_in in plan.hand_ins.items():
        old, fingerprint = records.get(name), fingerprints.of_hand_in(hand_in)
        if old and Fingerprint.of(old) == fingerprint:
            continue
        if old and is_graded_from(old, hand_in) and fingerprints.lacks_only_the_points(old):
            rescorings.append(Rescoring(name, source, fingerprint, ledger.of(name)))
        else:
            # Deleting a record is the way to have all of a hand-in tried again.
            jobs.append(Job(hand_in, source, fingerprint, ledger.of(name), has_record=bool(old)))
    for old in plan.kept(records):
        if fingerprints.lacks_only_the_points(old):
            fingerprint = Fingerprint.of(old)._replace(points=fingerprints.points)
            rescorings.append(
                Rescoring(old.student, old.source, fingerprint, ledger.of(old.student))
            )
    return Workload(jobs, rescorings)
