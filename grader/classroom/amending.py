"""Brings a record up to date after a change to the checks, without marking all of it again.

If the changed exercises passed and still pass, or had nothing to try, then nothing else in the
record depends on the change, and their results are simply exchanged. Other work is marked whole.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from grader.classroom.stored_trials import Basis, StoredTrials
from grader.course.outline import Exercise
from grader.judging.cache import TrialCache, TrialResult
from grader.judging.marking import Marker
from grader.record import Fingerprint, Record
from grader.submission.source import Submission


def amended(
    old: Record,
    stored: StoredTrials,
    now: Basis,
    submission: Submission,
    marker: Marker,
    cache: TrialCache,
) -> Record | None:
    """`old` is without the instructor's decisions. None if it cannot be amended."""
    then, before = stored.basis, stored.results.values()
    if not _differs_only_in_checks(old, then, now):
        return None
    if any(len(copies) > 1 for copies in submission.copies.values()):
        return None  # the choice among them rests on other exercises too, and on their points
    if any(each.skipped_steps for each in before):
        return None  # after a statement was skipped, each trial depends on those before it
    changed = [id for id, version in then.versions.items() if now.versions.get(id) != version]
    exercises = tuple(each for each in marker.assignment.exercises if each.id in changed)
    if len(exercises) < len(changed) or not all(_is_settled(before, each) for each in exercises):
        return None
    new = {}
    if exercises:
        marked = marker.mark_in_detail(submission, old.student, exercises, cache)
        after = cache.used.values()  # which lacks any trial that the machine cut short
        if marked.is_disturbed or not all(_is_settled(after, each) for each in exercises):
            return None
        new = {each.id: each for each in marked.record.exercises}
    cache.carry_over(key for key, each in stored.results.items() if each.result.id not in changed)
    return replace(
        old,
        exercises=[new.get(each.id, each) for each in old.exercises],
        older_checks=marker.older_checks(submission),
    )


def _differs_only_in_checks(old: Record, then: Basis, now: Basis) -> bool:
    """The record and the trials must be of one run. New points are applied afterwards."""
    made_under = Fingerprint.of(old)
    return (
        made_under.course == then.fingerprint.course
        and made_under.hand_in == then.fingerprint.hand_in == now.fingerprint.hand_in
        and then.without_checks == now.without_checks
    )


def _is_settled(trials: Iterable[TrialResult], exercise: Exercise) -> bool:
    """Whether it had no trial, or one that passed. A second trial follows only on a failure."""
    own = [(it.result.status, it.skipped_steps) for it in trials if it.result.id == exercise.id]
    return own in ([], [("passed", {})])
