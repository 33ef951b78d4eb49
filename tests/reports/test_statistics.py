from grader.record import Record
from grader.reports.statistics import scores


def test_scores_of_different_course_files_are_put_on_one_scale():
    marks = [(15, 20), (50, 100), (None, 20)]
    records = [Record(student="", score=score, max_score=most) for score, most in marks]
    assert scores(records) == [15, 10]
