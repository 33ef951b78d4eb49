import pytest

from grader.course.deadline import Deadline
from grader.decisions.digests import work_digests
from grader.decisions.entries import Decisions, ExerciseMark, MistakeMark
from grader.decisions.final import as_graded, final_record
from grader.decisions.ledger import CLASS, Ledger
from grader.record import Cause, ExerciseResult, Record, from_json, to_json


def graded(score, *causes, max_score=10, digest="d"):
    result = ExerciseResult(id="m.e", status="failed", score=score, max_score=max_score)
    result.digest = digest
    result.explain([Cause(name=name, text=name, check="c") for name in causes])
    return Record(student="s", score=score, max_score=max_score, exercises=[result], work="w")


def final(record, **decisions):
    made = final_record(record, Decisions(**decisions), Deadline())
    assert as_graded(from_json(to_json(made))) == record
    return made


def rule(score):
    return {"m.e": {"sign": MistakeMark("m.e", "sign", score, "Mind it.", automatic=4, out_of=10)}}


@pytest.mark.parametrize(
    ("record", "given", "expected", "is_flagged"),
    [
        (graded(4, "sign"), 8, 8, False),
        (graded(4, "sign"), 1, 1, False),
        (graded(9, "sign"), 8, 9, False),
        (graded(4, "sign", "other"), 8, 4, True),
        (graded(4, "sign", "other"), 1, 1, False),
        (graded(2, "sign"), 8, 2, True),
        (graded(4, "other"), 8, 4, False),
    ],
)
def test_a_mark_for_a_mistake_is_for_that_mistake_alone(record, given, expected, is_flagged):
    made = final(record, mistakes=rule(given))
    assert (made.score, bool(made.flags)) == (expected, is_flagged)
    assert bool(made.exercises[0].comments) == (record.exercises[0].symptom == "sign")


def test_a_students_own_mark_outranks_that_for_a_mistake():
    made = final(graded(4, "sign"), mistakes=rule(8), exercises={"m.e": ExerciseMark(6, "Yours.")})
    assert (made.score, made.exercises[0].comments) == (6, ["Mind it.", "Yours."])


def test_a_mark_for_a_mistake_holds_the_grade_once_the_points_change():
    made = final(graded(8, "sign", max_score=20), mistakes=rule(8))
    assert (made.score, [each.kind for each in made.outdated]) == (None, ["mistake"])


@pytest.mark.parametrize("now", [graded(4, digest="new"), graded(9), graded(4, max_score=20)])
def test_an_override_holds_the_grade_once_the_answer_or_its_mark_changes(now):
    own = {"m.e": ExerciseMark(6, about=work_digests(graded(4), "exercise", "m.e")[0])}
    assert final(graded(4), exercises=own).score == 6
    made = final(now, exercises=own)
    assert (made.score, made.exercises[0].override, len(made.outdated)) == (None, None, 1)


def test_an_override_on_a_record_without_a_digest_outlasts_the_upgrade():
    own = {"m.e": ExerciseMark(6, about=work_digests(graded(4, digest=""), "exercise", "m.e")[0])}
    assert final(graded(4), exercises=own).score == 6


def test_a_mark_above_the_maximum_is_held():
    made = final(graded(4), exercises={"m.e": ExerciseMark(60)})
    assert made.score is None
    assert "only 10 points" in made.held[0]


def test_a_mistakes_automatic_mark_of_zero_stays_as_it_was_typed(tmp_path):
    (tmp_path / CLASS).parent.mkdir()
    entry = '[[mistake]]\nexercise = "m.e"\ncause = "sign"\nscore = 8\nautomatic = 0\n'
    (tmp_path / CLASS).write_text(entry, "utf-8")
    Ledger(tmp_path, str).pin({"s": graded(4, "sign")})
    [mistake] = Ledger(tmp_path, str).class_file.mistake
    assert (mistake.automatic, mistake.out_of) == (0, 10)
