"""Decides for each student how much must be done again: nothing, the points, or the marking."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.classroom.current import Plan
from grader.classroom.fingerprints import Fingerprints, is_of
from grader.classroom.jobs import Job
from grader.classroom.new_points import Renewal
from grader.classroom.store import Store
from grader.decisions.ledger import Ledger
from grader.record import Record


@dataclass(frozen=True)
class Workload:
    jobs: list[Job]
    renewals: list[Renewal]  # of records that lack only the new points


def workload(
    plan: Plan,
    records: Mapping[str, Record],
    fingerprints: Fingerprints,
    store: Store,
    ledger: Ledger,
    source: str,
) -> Workload:
    jobs, renewals = [], []
    for name, hand_in in plan.hand_ins.items():
        old, fingerprint = records.get(name), fingerprints.of_hand_in(hand_in)
        if old and old.fingerprint == fingerprint:
            continue
        if old and is_of(old, hand_in) and fingerprints.lacks_only_the_points(old):
            renewals.append(Renewal(name, source, fingerprint, ledger.of(name)))
        else:
            # Deleting a record is the way to have all of a hand-in tried again.
            trials = store.trials_path(name) if old else None
            jobs.append(Job(hand_in, source, fingerprint, ledger.of(name), trials))
    for old in plan.kept(records):
        if fingerprints.lacks_only_the_points(old):
            name, fingerprint = old.student, fingerprints.renewed(old)
            renewals.append(Renewal(name, old.source, fingerprint, ledger.of(name)))
    return Workload(jobs, renewals)
