"""The inputs for multiclass.py.

Scores are written down by rank, so that rank 0 wins. They are then dealt to the classes in several
orders, which gives each class a turn at winning. So whether a mistake shows is not left to chance.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.course.checks import Case, Cases, seeds

# Labels, in sorted order. Sorting numbers as text, or going through a set, would reorder them.
INDICES = tuple(range(12))
NUMBERS = (-7, 5, 10, 16, 24, 33, 40, 41, 64, 100, 300)
WORDS = ("Yak", "ant", "antelope", "bumblebee")
FRACTIONS = (-0.5, 0.1, 0.7, 2.5, 2.500001)
DIGITS = ("1", "10", "9")
TINY, HUGE, EPSILON = 2.0**-70, 2.0**70, 2.0**-45  # powers of two, so that all sums are exact


def _rows(ids: np.ndarray, n: int, kind: type) -> np.ndarray:
    """A row for each id. The id is its first feature, by which the trials' classifiers know it."""
    return np.column_stack([ids, *(ids * 0.1 + j for j in range(1, n))]).astype(kind)


@st.composite
def data(
    draw: st.DrawFn, labels: Sequence[Any], repeats: int = 1, n: int = 2, kind: type = float
) -> Case:
    """The classes first appear in falling order, and the first class has a single row."""
    k = len(labels)
    # Many classes are slow to try, and a case that is the same in every draw is tried only once.
    rng = np.random.default_rng(0 if k > 10 else draw(seeds()))
    positions = np.array([*range(k)[::-1], *(k - 1 - np.arange(repeats) % (k - 1))])
    X, classes = _rows(rng.permutation(len(positions)), n, kind), np.array(labels)
    return Case(y=classes[positions], X=X, known=Case(classes=classes, positions=positions))


def _with_scores(
    draw: st.DrawFn, case: Case, names: list[str], scores: np.ndarray, winners: Sequence[int]
) -> Case:
    """Add new rows, in a drawn order, with a score from each of the named classifiers."""
    order = np.random.default_rng(draw(seeds())).permutation(len(scores))
    known = case.known
    known.order, known.scores = order, scores[order]
    known.labels = known.classes[winners][order]
    return Case(
        scores=dict(zip(names, known.scores.T.tolist(), strict=True)),
        **vars(case),
        X_new=_rows(100 + np.arange(len(scores)), case.X.shape[1], case.X.dtype.type),
    )


def _ranked_data(
    draw: st.DrawFn, labels: Sequence[Any], tied: int = 1, one_row: bool = False, **options: Any
) -> tuple[Case, np.ndarray, list[int]]:
    """Training data, some rankings of its classes, and the class that wins under each.

    A ranking gives each class its rank. They are all rotations of 0..k-1, in both directions. The
    best `tied` ranks are level, so the earliest class that has one of them wins.
    """
    k = len(labels)
    rotations = (np.arange(k) - np.arange(k)[:, None]) % k
    rankings = np.unique([*rotations, *rotations[:, ::-1]], axis=0)
    rankings = rankings[-1:] if one_row else rankings
    winners = [int(np.argmax(ranking < tied)) for ranking in rankings]
    return draw(data(labels, **options)), rankings, winners


@st.composite
def one_vs_rest(
    draw: st.DrawFn,
    labels: Sequence[Any],
    *top_scores: Sequence[float],
    unit: float = 1,
    **options: Any,
) -> Case:
    """For OneVsRest. Each of `top_scores` lists the first ranks' scores. The rest are far lower."""
    (case, rankings, winners), k = _ranked_data(draw, labels, **options), len(labels)
    low = -5 - draw(st.integers(1, 4))
    by_rank = [np.array([*top, *range(low, low - k, -1)][:k]) * unit for top in top_scores]
    scores = np.array([each[ranking] for each in by_rank for ranking in rankings])
    names = [str(label) for label in labels]
    return _with_scores(draw, case, names, scores, winners * len(top_scores))


Margins = dict[tuple[int, int], float]  # {(a, b): by how much rank a beats rank b}


def _with_margins(draw: st.DrawFn, case: Case, margins: np.ndarray, winners: list[int]) -> Case:
    """`margins[row, a, b]` is by how much class a beats class b."""
    labels = case.known.classes.tolist()
    earlier, later = np.triu_indices(len(labels), 1)
    names = [f"{labels[i]} vs {labels[j]}" for i, j in zip(earlier, later, strict=True)]
    case = _with_scores(draw, case, names, margins[:, later, earlier], winners)
    margins = margins[case.known.order]
    is_later = np.tri(len(labels), k=-1, dtype=bool)
    case.known.margins, case.known.wins = margins, (margins > 0) | (margins == 0) & is_later
    return case


@st.composite
def one_vs_one(
    draw: st.DrawFn, labels: Sequence[Any], *outcomes: Margins, unit: float = 1, **options: Any
) -> Case:
    """For OneVsOne. Where an outcome lists no margin for a pair, the better rank wins by 1."""
    (case, rankings, winners), k = _ranked_data(draw, labels, **options), len(labels)
    margins = []
    for outcome in outcomes:
        table = np.sign(np.arange(k) - np.arange(k)[:, None]).tolist()
        for (winner, loser), margin in outcome.items():
            table[winner][loser], table[loser][winner] = margin, -margin
        margins += [np.array(table)[np.ix_(ranking, ranking)] * unit for ranking in rankings]
    return _with_margins(draw, case, np.array(margins), winners * len(outcomes))


@st.composite
def zero_scores(draw: st.DrawFn, k: int, zero: float, margin: float) -> Case:
    """In row w, class w beats the later classes by `margin`. All other scores are zero."""
    margins = np.full((k, k, k), zero)
    for winner in range(k):
        margins[winner, winner, winner + 1 :] = margin
        margins[winner, winner + 1 :, winner] = -margin
    return _with_margins(draw, draw(data(INDICES[:k])), margins, list(range(k)))


@st.composite
def after_other_data(draw: st.DrawFn, cases: st.SearchStrategy[Case], other: Sequence[Any]) -> Case:
    case, earlier = draw(cases), draw(data(other))
    case.other_y, case.other_X = earlier.y, earlier.X + 50
    return case


def _in_a_cycle(case: Case) -> Case:
    """Reorder data with one row per class, so that a transposed table of rows by classes shows."""
    case.known.positions = np.roll(np.arange(len(case.y)), 1)
    case.y = case.known.classes[case.known.positions]
    return case


def _one_win_each(case: Case) -> Case:
    """Keep one new row for each class to win, in an order that a transposed table would change."""
    known = case.known
    rows = [known.labels.tolist().index(label) for label in np.roll(known.classes, 1)]
    for name in vars(known).keys() & {"order", "scores", "labels", "margins", "wins"}:
        setattr(known, name, getattr(known, name)[rows])
    case.scores = dict(zip(case.scores, known.scores.T.tolist(), strict=True))
    case.X_new = case.X_new[: len(rows)]
    return case


def _all_square(scheme: Any, clear_win: Any) -> st.SearchStrategy[Case]:
    """Three rows, features, classes and pairs, so that no shape tells which axis is which."""
    return scheme(INDICES[:3], clear_win, repeats=0, n=3).map(_one_win_each)


def _plain_data() -> Case:
    positions = np.array([1, 0, 2, 1])
    known = Case(classes=np.array(["ant", "bee", "cat"]), positions=positions)
    return Case(X=np.arange(4.0)[:, None], y=known.classes[positions], known=known)


def _example(rows: list[list[float]], winners: list[int], pairs: bool = False) -> list[Case]:
    """Rows of a docstring's table, with the classes 0, 1 and 2."""
    classes, scores = np.arange(3), np.array(rows, dtype=float)
    known = Case(classes=classes, positions=classes, scores=scores, labels=classes[winners])
    if pairs:
        known.margins = np.zeros((len(rows), 3, 3))
        known.margins[:, [1, 2, 2], [0, 0, 1]] = scores
        known.margins -= known.margins.transpose(0, 2, 1).copy()
        known.wins = known.margins > 0
    names = ["0 vs 1", "0 vs 2", "1 vs 2"] if pairs else ["0", "1", "2"]
    named = dict(zip(names, scores.T.tolist(), strict=True))
    X, X_new = _rows(classes, 1, float), _rows(100 + np.arange(len(rows)), 1, float)
    return [Case(scores=named, y=classes, X=X, X_new=X_new, known=known)]


TRAINING_DATA = Cases(
    data(WORDS[1:], n=1, kind=int),
    data(NUMBERS[:4], repeats=3, n=3),
    data((-1, 1), repeats=2),
    data((0, 1), repeats=2),
    data(FRACTIONS, repeats=0),
    data(DIGITS),
    data(NUMBERS, repeats=0, n=1),
    data(WORDS[:3], repeats=30),
    data(NUMBERS[:3], repeats=0, n=3).map(_in_a_cycle),
    count=1,
    examples=[_plain_data()],
)


def _with_any_labels(scheme: Any, clear_win: Any) -> Cases:
    return Cases(
        scheme(WORDS, clear_win, n=1, kind=int),
        scheme(FRACTIONS, clear_win),
        scheme(DIGITS, clear_win),
        scheme((-1, 1), clear_win),
        scheme((1, 2, 3), clear_win, one_row=True),
        count=1,
    )


def _after_another_fit(scheme: Any, clear_win: Any) -> Cases:
    return Cases(
        after_other_data(scheme(NUMBERS[:2], clear_win), NUMBERS[1:4]),
        after_other_data(scheme(NUMBERS[:2], clear_win), NUMBERS[2:4]),
        after_other_data(scheme(NUMBERS[:3], clear_win), NUMBERS[:3]),
        count=1,
    )


ONE_SAYS_YES = (1,)
CONTESTED_EXAMPLE = _example([[0.2, 0.9, -1], [-3, -2, -0.5]], [1, 2])
REST_SCORES = Cases(
    one_vs_rest(INDICES[:2], (2, 1), (0.7, -0.1), n=3),
    one_vs_rest(INDICES[:3], (3, 1), one_row=True, kind=int),
    one_vs_rest(INDICES[:3], (0.7, 0.1), kind=int),
    one_vs_rest(INDICES[:2], (0.3, 0.1), unit=TINY),
    _all_square(one_vs_rest, (2, 1)),
    count=1,
    examples=CONTESTED_EXAMPLE,
)
REST_CLEAR = Cases(
    one_vs_rest(INDICES[:2], ONE_SAYS_YES),
    one_vs_rest(INDICES[:3], ONE_SAYS_YES, one_row=True),
    one_vs_rest(INDICES[:4], ONE_SAYS_YES),
    _all_square(one_vs_rest, ONE_SAYS_YES),
    count=1,
    examples=_example([[-1, 2, -3], [-2, -1, 1]], [1, 2]),
)
REST_CONTESTED = Cases(
    one_vs_rest(INDICES[:2], (3, 2), (-1, -2)),
    one_vs_rest(INDICES[:3], (0.75, 0.25), (0, -1), (1, 0), (-0.25, -0.5), (4, 3, 2), kind=int),
    one_vs_rest(INDICES[:2], (3, 2), (-1, -2), unit=HUGE),
    one_vs_rest(INDICES, (3, 2), (-1, -2), (1,), n=1),
    count=1,
    examples=CONTESTED_EXAMPLE,
)
REST_TIED = Cases(
    one_vs_rest(NUMBERS[:3], (2, 2), (-1, -1), tied=2),
    one_vs_rest(NUMBERS[:2], (0, 0), (0.5, 0.5), tied=2),
    one_vs_rest(NUMBERS[:5], (1, 1, 1), tied=3),
    one_vs_rest(INDICES[:2], (1 + EPSILON, 1), (2 * TINY, TINY), (-TINY, -2 * TINY)),
    count=1,
    examples=_example([[0.4, -1, 0.4], [-1, 2, 2]], [0, 1]),
)
REST_LABELS = _with_any_labels(one_vs_rest, ONE_SAYS_YES)
REST_REFITTED = _after_another_fit(one_vs_rest, ONE_SAYS_YES)

# Rank 0 has the most votes, though another may have more confidence.
UNBEATEN: Margins = {}
NARROW_WINS: Margins = {(0, 1): 0.25, (0, 2): 0.25, (1, 2): 9}
HUGE_MARGIN_ELSEWHERE: Margins = {(1, 2): HUGE}
ONE_BIG_LOSS: Margins = {(4, 0): 9, (3, 1): 1, (4, 3): 1}
# Three classes beat each other in a circle, and so tie on votes.
SMALLEST_LOSS: Margins = {(0, 1): 3, (1, 2): 4, (2, 0): 1}
BIGGEST_WIN: Margins = {(0, 1): 5, (1, 2): 1, (2, 0): 2}
NEAR_TIE: Margins = {(0, 1): 2, (1, 2): 3 - EPSILON, (2, 0): 1}
TWO_TIED: Margins = {(0, 1): 2, (1, 2): 3, (2, 0): 1}
THREE_TIED: Margins = {(2, 0): 1}
# Two of four tie on votes, and their scores against the other two decide.
BOTH_NEGATIVE: Margins = {(1, 0): 5, (3, 1): 20}
HEAD_TO_HEAD_WIN: Margins = {(3, 0): 1, (0, 1): 2, (2, 3): 30}
HEAD_TO_HEAD_BESIDE_HUGE: Margins = {**HEAD_TO_HEAD_WIN, (2, 3): HUGE}

PAIRS_CLEAR = Cases(
    one_vs_one(INDICES[:2], UNBEATEN),
    one_vs_one(INDICES[:3], NARROW_WINS, HUGE_MARGIN_ELSEWHERE, kind=int),
    one_vs_one(INDICES[:5], UNBEATEN, ONE_BIG_LOSS),
    _all_square(one_vs_one, UNBEATEN),
    count=1,
    examples=_example([[-1, -1, 9], [1, 2, -3]], [0, 1], pairs=True),
)
PAIRS_AT_ZERO = Cases(
    zero_scores(2, 0, 1), zero_scores(3, 0, 1), zero_scores(3, -0.0, TINY), count=1
)
PAIRS_TIED_ON_VOTES = Cases(
    one_vs_one(INDICES[:3], SMALLEST_LOSS, one_row=True),
    one_vs_one(
        INDICES[:3], SMALLEST_LOSS, BIGGEST_WIN, NEAR_TIE, NARROW_WINS, unit=0.125, kind=int
    ),
    one_vs_one(INDICES[:4], BOTH_NEGATIVE, HEAD_TO_HEAD_WIN, HEAD_TO_HEAD_BESIDE_HUGE),
    one_vs_one(INDICES[:4], BOTH_NEGATIVE, unit=HUGE),
    one_vs_one(INDICES[:3], BIGGEST_WIN, unit=TINY),
    one_vs_one(INDICES[:11], BIGGEST_WIN, one_row=True, n=1),
    count=1,
    examples=_example([[1, -2, 4], [4, -2, 1]], [2, 1], pairs=True),
)
PAIRS_TIED_TWICE = Cases(
    one_vs_one(NUMBERS[:3], TWO_TIED, tied=2),
    one_vs_one(NUMBERS[:4], THREE_TIED, tied=3),
    count=1,
)
PAIRS_LABELS = _with_any_labels(one_vs_one, UNBEATEN)
PAIRS_REFITTED = _after_another_fit(one_vs_one, UNBEATEN)
