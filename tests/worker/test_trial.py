import numpy as np

from grader.worker.plain import Case, encode
from grader.worker.trial import try_case


def test_a_report_that_has_no_room_is_an_error():
    def outcome(length, **room):
        return try_case(lambda answer, case: np.zeros(length), None, encode(Case()), (), **room)

    assert outcome(1000).raised is None
    assert "too large" in outcome(1000, room=4000).raised.text
    assert "too large" in outcome(400_000).raised.text
