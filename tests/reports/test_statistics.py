from grader.classroom.store import in_brief
from grader.record import CheckResult, Failure, Record
from grader.reports import statistics
from tests.reports.records import student


def test_scores_of_different_course_files_are_put_on_one_scale():
    marks = [(15, 20), (50, 100), (None, 20)]
    records = [Record(student="", score=score, max_score=most) for score, most in marks]
    assert statistics.scores(records) == [15, 10]


def test_the_figures_of_a_small_class():
    records = [student(str(place), score) for place, score in enumerate([0, 30, 100, 100])]
    assert statistics.histogram(records) == [1, 0, 0, 1, 0, 0, 0, 0, 0, 2]
    [figures] = statistics.by_exercise(records)
    assert (figures.passed, figures.students, figures.mean) == (2, 4, 57.5)
    assert [each.students for each in statistics.common_mistakes(records)] == [["0", "1"]]


def test_a_missing_import_is_one_mistake_in_a_stored_record_too():
    failure = Failure(problem="NameError: name 'np' is not defined", exception="NameError")
    check = CheckResult(name="", law="", passed=False, score=0, max_score=1, failure=failure)
    record = student("ann", 0)
    record.exercises += student("", 0).exercises
    for result, id in zip(record.exercises, ("m.f", "m.g"), strict=True):
        result.id, result.checks = id, [check]
    assert len(statistics.common_mistakes([in_brief(record)])) == 1


def test_failures_without_a_diagnosis_are_listed_too():
    record = student("ann", 0)
    record.exercises[0].explain([])
    assert [each.students for each in statistics.unexplained_failures([record])] == [["ann"]]


def test_equal_values_share_a_rank():
    values = {"a": -1, "b": 2.5, "c": None, "d": 2.5, "e": 0}
    ranks = statistics.rankings([student(id, 100, value) for id, value in values.items()])["m.f"]
    assert [f"{each.place}{each.student}" for each in ranks] == ["1b", "1d", "3e", "4a"]
