"""Makes each student's page give the grade that the sheet to upload holds."""

from grader.classroom.roster import Roster
from grader.record import Record, Scale


def scale_for(record: Record, roster: Roster | None) -> Scale | None:
    """None if the sheet changes nothing. A held record has it too, for when it is settled."""
    if not roster:
        return None
    scale = roster.scale_of(record)
    is_cut = scale.is_capped and (record.score or 0) > record.max_score
    return scale if is_cut or scale.maximum != record.max_score else None
