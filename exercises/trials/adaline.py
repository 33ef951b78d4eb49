"""How the answers of adaline.py are called."""

from typing import Any

from grader.worker.plain import Case, Seen, snapshot


def on_columns(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(answer(case.X)))


def with_weights(answer: Any, case: Case) -> Seen:
    model = answer()
    model.w_ = case.X[0] * 0.0
    return Seen(result=snapshot(model.predict(case.X[:, 1:])))


def one_fit(answer: Any, case: Case) -> Seen:
    return Seen(result=snapshot(answer(n_iter=3).fit(case.X, case.X[:, 0] * 0 + 1).cost_))
