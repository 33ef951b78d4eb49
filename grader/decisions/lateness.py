"""How late a hand-in is, as far as that can be known."""

import math
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo

from grader.course.deadline import Deadline
from grader.record import Lateness, Origin
from grader.views.cells import points

_FURTHEST_ZONES = (timezone(timedelta(hours=-12)), timezone(timedelta(hours=14)))
_SAY_DAYS = "say in `sgdkit review` how many days late it is"


def lateness_of(
    origin: Origin, deadline: Deadline, until: datetime | None, days: int | None, max_score: float
) -> tuple[Lateness | None, str]:
    """The lateness, and the reason to hold the grade if there is one.

    `until` is the student's extension. `days`, if the instructor has set it, overrides the times.
    """
    if not deadline.due:
        return None, ""
    rate, submitted = deadline.late_percent_per_day, _submitted(origin)
    if days is None and submitted:
        dues = [deadline.due, until] if until else [deadline.due]
        # Without a time zone, the result counts only if it is the same in every zone.
        zones = [deadline.zone] if deadline.zone else _FURTHEST_ZONES
        possible = {min(_days(submitted, due, zone) for due in dues) for zone in zones}
        if len(possible) > 1:
            hold = (
                f"It came at {origin.submitted_at}, and how late that is depends on the time "
                f"zone. To settle this, set `timezone` in the course file, or {_SAY_DAYS}."
            )
            reason = "How late it is, if at all, depends on the time zone."
            return Lateness(days=None, reason=reason), hold if rate else ""
        days = possible.pop()
    if days is None and origin.late:
        hold = f"It is marked as late, but the download has no time. To settle this, {_SAY_DAYS}."
        return Lateness(days=None, reason="Marked as late, with no time."), hold if rate else ""
    if days is None and origin.late is None:
        return Lateness(days=None, reason="It is not known when this was handed in."), ""
    if not days:
        return None, ""
    percent = min(100, days * rate)
    reason = f"{days} day{'s' * (days != 1)} late{', counted from the extension' * bool(until)}"
    reason += f": {points(percent)}% of the maximum is taken off." if rate else "."
    return Lateness(days=days, penalty=round(max_score * percent / 100, 2), reason=reason), ""


def _submitted(origin: Origin) -> datetime | None:
    with suppress(ValueError):
        time = datetime.fromisoformat(origin.submitted_at or "")
        is_utc = origin.platform == "nbgrader" and not time.tzinfo  # as nbgrader takes it
        return time.replace(tzinfo=UTC) if is_utc else time
    return None


def _days(submitted: datetime, due: datetime, zone: tzinfo) -> int:
    """Days begun. Counted in local time, so that daylight saving does not move a day's end."""
    late, limit = (
        each.astimezone(zone).replace(tzinfo=None) if each.tzinfo else each
        for each in (submitted, due)
    )
    return max(0, math.ceil((late - limit) / timedelta(days=1)))
