from grader.record import Cause, ExerciseResult, Record


def student(id, score, value=None, **fields):
    """With one exercise of 100 points, and a diagnosis if any are lost."""
    result = ExerciseResult(id="m.f", status="passed", score=score, max_score=100, value=value)
    if score < 100:
        result.status = "failed"
        result.explain([Cause(name="sign", text="The sign is wrong.", check="")])
    return Record(student=id, score=score, max_score=100, exercises=[result], **fields)
