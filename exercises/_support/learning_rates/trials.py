"""How the answers of learning_rates.py are called. These trials suit any step rule."""

from typing import Any

import numpy as np

from grader.course.checks import Case, Seen, Watched, calls, overlap, snapshot

Steps = np.ndarray | list[np.ndarray | str]


@calls("""
    rule = ANSWER(**settings)
    [rule.step(g, epoch) for g, epoch in zip(gradients, epochs)]
""")
def on_a_run(answer: Any, case: Case) -> Seen:
    """One new rule gets the gradients, one call for each."""
    held = _items_on_class(answer)
    return Seen(steps=_run(answer, case), class_grew=_items_on_class(answer) > held)


@calls("""
    [ANSWER(**settings).step(g, epoch) for g, epoch in zip(gradients, epochs)]
""")
def on_new_rules(answer: Any, case: Case) -> Seen:
    """Each call goes to a rule of its own."""
    held = _items_on_class(answer)
    steps = [snapshot(answer(**case.settings).step(*call)) for call in _calls(case)]
    return Seen(steps=_stacked(steps), class_grew=_items_on_class(answer) > held)


@calls("""
    rule = ANSWER(**settings)
    one_rule = [rule.step(g.copy(), epoch) for g, epoch in zip(gradients, epochs)]
    new_rules = [ANSWER(**settings).step(g, epoch) for g, epoch in zip(gradients, epochs)]
    new_rules, one_rule
""")
def on_one_rule_and_new_ones(answer: Any, case: Case) -> Seen:
    return Seen(steps=on_new_rules(answer, case).steps, other=_run(answer, case))


@calls("""
    slower = {**settings, "decay": settings["decay"] / 2}
    steps = [ANSWER(**settings).step(g.copy(), epoch) for g, epoch in zip(gradients, epochs)]
    steps, [ANSWER(**slower).step(g.copy(), 2 * epoch) for g, epoch in zip(gradients, epochs)]
""")
def at_half_the_decay(answer: Any, case: Case) -> Seen:
    settings = {**case.settings, "decay": case.settings["decay"] / 2}
    slower = Case(settings=settings, gradients=case.gradients, epochs=[2 * e for e in case.epochs])
    return Seen(steps=on_new_rules(answer, case).steps, other=on_new_rules(answer, slower).steps)


@calls("""
    def run(settings=settings, gradients=gradients, epochs=epochs):
        rule = ANSWER(**settings)
        return [rule.step(g.copy(), epoch) for g, epoch in zip(gradients, epochs)]
    run(), run(**changed)
""")
def on_two_runs(answer: Any, case: Case) -> Seen:
    """The second has other settings, gradients or epochs."""
    return Seen(steps=_run(answer, case), other=_run(answer, case, **case.changed))


@calls("""
    def last_step(eps):
        rule = ANSWER(**settings, eps=eps)
        return [rule.step(g.copy(), epoch) for g, epoch in zip(gradients, epochs)][-1]
    [last_step(eps) for eps in eps_values]
""")
def with_each_eps(answer: Any, case: Case) -> Seen:
    runs = (_run(answer, case, settings={**case.settings, "eps": eps}) for eps in case.eps_values)
    return Seen(steps=_stacked([run[-1] for run in runs]))


@calls("""
    rule = ANSWER(**settings)
    def call(g, epoch):
        step = rule.step(g, epoch)  # g must keep its values, and step must be a new array
        seen = np.array(step)
        for array in (g, step):
            np.asarray(array).fill(99)
        return seen
    [call(g.copy(), epoch) for g, epoch in zip(gradients, epochs)]
""")
def with_arrays_overwritten(answer: Any, case: Case) -> Seen:
    """The same run undisturbed, with each step overwritten, and with each gradient overwritten."""
    rule, arguments = answer(**case.settings), _calls(case)
    gradients = Watched(**{str(call): gradient for call, (gradient, _) in enumerate(arguments)})
    returned, steps = [], []
    for call in arguments:
        returned.append(rule.step(*call))
        steps.append(snapshot(returned[-1]))
    return Seen(
        steps=_stacked(steps),
        changed=gradients.changed(),
        is_gradient=any(overlap(step, gradient) for step in returned for gradient, _ in arguments),
        is_reused=any(overlap(a, b) for i, a in enumerate(returned) for b in returned[:i]),
        steps_overwritten=_overwriting(answer, case, "step"),
        gradients_overwritten=_overwriting(answer, case, "gradient"),
    )


@calls("""
    rule, other = ANSWER(**settings), ANSWER(rate=5)
    def call(g, epoch):
        other.step(3 * g + 1, epoch + 20)
        return rule.step(g, epoch)
    [call(g, epoch) for g, epoch in zip(gradients, epochs)]
""")
def beside_another(answer: Any, case: Case) -> Seen:
    """The same run twice undisturbed, and then with a second rule called in between."""
    usual, again = _run(answer, case), _run(answer, case)
    rule, other, steps = answer(**case.settings), answer(rate=5), []
    for gradient, epoch in _calls(case):
        other.step(3 * gradient + 1, epoch + 20)
        steps.append(snapshot(rule.step(gradient, epoch)))
    return Seen(steps=usual, again=again, other=_stacked(steps))


def _run(answer: Any, case: Case, **changed: Any) -> Steps:
    case = Case(**vars(case) | changed)
    rule = answer(**case.settings)
    return _stacked([snapshot(rule.step(*call)) for call in _calls(case)])


def _overwriting(answer: Any, case: Case, which: str) -> Steps:
    rule, steps = answer(**case.settings), []
    for gradient, epoch in _calls(case):
        step = rule.step(gradient, epoch)
        steps.append(snapshot(step))
        target = step if which == "step" else gradient
        if isinstance(target, list):
            target[:] = [99] * len(target)
        elif isinstance(target, np.ndarray) and target.flags.writeable:
            target.fill(99)
    return _stacked(steps)


def _calls(case: Case) -> list[tuple[np.ndarray, int]]:
    return [(row.copy(), epoch) for row, epoch in zip(case.gradients, case.epochs, strict=True)]


def _stacked(steps: list[np.ndarray | str]) -> Steps:
    """One array where the steps make one, since that is much faster to send than a list."""
    shapes = {getattr(step, "shape", None) for step in steps}
    return np.array(steps) if len(shapes) == 1 and None not in shapes else steps


def _items_on_class(answer: Any) -> int:
    """How many items the class's own lists and dicts hold. Growth there is shared state."""
    return sum(len(value) for value in vars(answer).values() if isinstance(value, list | dict))
