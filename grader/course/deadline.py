"""When an assignment is due, and what lateness costs."""

from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo, available_timezones

from grader.course.course_file import Settings, Table
from grader.errors import UsageError


@dataclass(frozen=True)
class Deadline:
    due: datetime | None = None
    late_percent_per_day: float = 0
    timezone: str = ""  # of the times that name none

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None

    def to_table(self) -> Table:
        return {key: value for key, value in vars(self).items() if value}


def read_deadline(settings: Settings) -> Deadline:
    zone = settings.timezone or ""
    if zone and zone not in available_timezones():
        raise UsageError(f'There is no timezone {zone!r}. Give a name such as "Europe/Berlin".')
    due = None if settings.due is None else moment("due", settings.due)
    return Deadline(due, settings.late_percent_per_day or 0, zone)


def moment(key: str, value: object) -> datetime:
    """A date alone lasts to the end of that day."""
    if not isinstance(value, date):
        raise UsageError(f"`{key}` must be a time without quotes, such as 2027-02-01T23:59:00.")
    if not 1970 < value.year < 9999:
        raise UsageError(f"`{key}` is in the year {value.year}.")
    return value if isinstance(value, datetime) else datetime.combine(value, time.max)
