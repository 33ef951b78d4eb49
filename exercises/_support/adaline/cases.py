"""The inputs for adaline.py."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grader.course.checks import WHOLE, Case, Cases, arrays, seeds

from .expected import all_orders, coupled_errors, epoch_maps, with_ones

Shape = tuple[int, int]
Family = st.SearchStrategy[Case]


# standardize


@st.composite
def columns(
    draw: st.DrawFn,
    shape: Shape,
    *,
    rows_of_x: int | None = None,
    centre: float = 0,
    unit: float = 0.5,
    constant: float | None = None,
) -> Case:
    """Columns whose standardised form is known: integer offsets that sum to 0, scaled and shifted.

    With `rows_of_x` they are the reference, and X gets that many other rows. With `constant`, the
    first column has that value throughout.
    """
    m, n = shape
    offsets = (abs(draw(arrays(shape, int))) + 5 * np.arange(m)[:, None]) * np.arange(1, n + 1)
    if constant is not None:  # the last column is then constant except in one row
        offsets[:, -1] = offsets[0, -1]
    offsets[m // 2] -= offsets.sum(axis=0)
    centres = centre or 2 * draw(arrays(n, int)) + 1
    centres = np.broadcast_to(centres, n) + 0 * unit
    if constant is not None:
        offsets[:, 0], centres[0] = 0, constant
    radius = np.linalg.norm(offsets, axis=0) / np.sqrt(m)
    case = Case(X=centres + unit * offsets)
    if rows_of_x:
        offsets = draw(arrays((rows_of_x, n), int))
        offsets[:, -1] = offsets[0, -1]  # constant in X alone
        offsets[-1, 0] += 9
        case = Case(X=centres + unit * offsets, reference=case.X)
    divisors = np.where(radius > 0, radius, 1 / unit)
    case.known = Case(
        result=offsets / divisors,
        centres=centres,
        spreads=unit * radius,
        # The rounding error of a mean is divided by the deviation.
        scale=10 + 1e-5 * abs(centres) / (unit * divisors),
    )
    return case


def _reference_is_none(case: Case) -> Case:
    return Case(**{"X": case.X, "reference": None, **vars(case)})


def _columns_example(X: Any, reference: Any, result: Any, centres: Any, spreads: Any) -> Case:
    known = Case(result=np.array(result), centres=np.array(centres), spreads=np.array(spreads))
    given = {} if reference is None else {"reference": np.array(reference, float)}
    return Case(X=np.array(X, float), **given, known=known)


def _with_or_without_reference(*families: Family, examples: Sequence[Case] = ()) -> Cases:
    return Cases(
        *(family.map(_reference_is_none) for family in families),
        count=1,
        examples=[_reference_is_none(each) for each in examples],
    )


def _ascending(case: Case) -> Case:
    case.X.sort(axis=0)
    case.known.result.sort(axis=0)
    return case


def _integer_x(case: Case) -> Case:
    return Case(**{**vars(case), "X": case.X.astype(int), "reference": case.reference * 1.0})


def _between_integers(case: Case) -> Case:
    """X holds integers, and the reference only fractions."""
    case.X, case.reference = case.X.astype(int), case.reference + 0.5
    case.known.centres = case.known.centres + 0.5
    case.known.result -= 0.5 / case.known.spreads
    return case


def _reference_of_zeros(case: Case) -> Case:
    """For a reference of one row, which is its own mean."""
    case.X, case.reference = case.X - case.reference, np.zeros((2, case.X.shape[1]))
    case.known.centres = case.reference[0].copy()
    return case


OWN_COLUMNS = Cases(
    columns((3, 2)),
    columns((4, 3)),
    columns((2, 1)),
    columns((3, 3)),
    columns((2, 4)),
    columns((4, 2)).map(_ascending),
    columns((40, 2)),
    count=1,
    examples=[_columns_example([[1, 0], [5, 8]], None, [[-1.0, -1], [1, 1]], [3, 4], [2, 4])],
)
REFERENCE_COLUMNS = Cases(
    columns((3, 2), rows_of_x=4),
    columns((4, 2), rows_of_x=1),
    columns((3, 3), rows_of_x=3),
    columns((5, 3), rows_of_x=2),
    count=1,
    examples=[_columns_example([[4], [9]], [[1], [5]], [[0.5], [3]], [3], [2])],
)
INTEGER_COLUMNS = _with_or_without_reference(
    columns((3, 2), unit=1),
    columns((4, 3), constant=7, unit=1),
    columns((5, 2), rows_of_x=3, unit=1),
    columns((3, 2), rows_of_x=2, unit=1).map(_integer_x),
    columns((3, 2), rows_of_x=2, unit=1).map(_between_integers),
)
CONSTANT_COLUMNS = _with_or_without_reference(
    columns((3, 2), constant=7),
    columns((3, 2), constant=0.1),
    columns((7, 3), constant=1e6 + 0.1),
    columns((3, 2), constant=0),
    columns((1, 2)),
    columns((3, 2), constant=0.1, rows_of_x=2),
    columns((4, 2), constant=7, rows_of_x=3),
    columns((1, 2), rows_of_x=3),
    columns((1, 2), rows_of_x=3).map(_reference_of_zeros),
    examples=[_columns_example([[1, 7], [5, 7]], None, [[-1.0, 0], [1, 0]], [3, 7], [2, 0])],
)
EXTREME_COLUMNS = _with_or_without_reference(
    columns((3, 2), centre=1e-30, unit=1e-30),
    columns((3, 2), centre=1e-6, unit=1e-6),
    columns((3, 2), centre=1, unit=2**-44),
    columns((3, 2), centre=1e9),
    columns((3, 2), centre=1e-12, unit=1e-12, rows_of_x=2),
)


# Adaline: net_input and predict


@st.composite
def scored_points(draw: st.DrawFn, n: int, nets: list[float], kind: type = float) -> Case:
    """Points made to have these net inputs. Their last feature makes up the difference."""
    net = np.array(draw(st.permutations(nets)))
    X = draw(arrays((len(net), n), int)) / (1 if kind is int else 2)
    w = draw(arrays(1 + n, int)) / 4
    w[-1] = draw(st.sampled_from([0.25, -0.25]))
    X[:, -1] = 0
    X[:, -1] = (net - with_ones(X) @ w) / w[-1]
    return Case(w_=w, X=X.astype(kind), known=Case(net=net))


def _in_tenths(case: Case) -> Case:
    return Case(w_=case.w_ / 10, X=case.X, known=Case(net=case.known.net / 10))


def _without_bias(case: Case) -> Case:
    """With one feature and no bias, a net input can be far smaller than any rounding error."""
    net = case.known.net * 2.0**-100
    return Case(w_=case.w_ * [0, 1], X=net[:, None] / case.w_[1], known=Case(net=net))


def _as_row(case: Case) -> Case:
    return Case(w_=case.w_, X=case.X[0], known=Case(net=case.known.net[0]))


@st.composite
def two_sets_of_weights(draw: st.DrawFn, kind: type) -> Case:
    case = draw(scored_points(2, NETS, kind))
    return Case(earlier_w_=-2 * case.w_, w_=case.w_, X=case.X)


def _scored_example(X: Any, net: Any) -> Case:
    return Case(w_=np.array([1.0, 2, -1]), X=np.array(X), known=Case(net=np.array(net, float)))


NETS = [0.25, -0.25, 1.5, -2.75]
MATRICES = Cases(
    scored_points(2, NETS[:3]),
    scored_points(3, NETS, int),
    scored_points(3, NETS[1:]).map(_in_tenths),
    scored_points(1, NETS[2:]),
    scored_points(2, NETS[2:3]),
    scored_points(2, NETS[1:2]),
    scored_points(1, NETS[:1]),
    count=1,
    examples=[_scored_example([[1, 1], [0, 3], [2, 0]], [2, -2, 5])],
)
ROWS = Cases(
    scored_points(2, [1.5]).map(_as_row),
    scored_points(3, [-2.75], int).map(_as_row),
    scored_points(1, [0.25]).map(_as_row),
    count=2,
    examples=[_scored_example([1, 1], 2)],
)
BORDERLINE = Cases(
    scored_points(2, [0, 0.25, -0.25]),
    scored_points(3, [0, -1], int),
    scored_points(1, [0, 2**-44, -(2**-44)]),
    scored_points(1, [0, 1, -1]).map(_without_bias),
    count=1,
    examples=[_scored_example([[1, 1], [0, 1], [0, 3]], [2, 0, -2])],
)
CHANGING_WEIGHTS = Cases(two_sets_of_weights(float), two_sets_of_weights(int), count=1)


# The three trainers


def after_reset(seed: int, n: int) -> Case:
    """The weights that `reset` draws, and the number that `rgen` gives next."""
    rgen = np.random.RandomState(seed)
    return Case(start=rgen.normal(0, 0.01, 1 + n), next_draw=rgen.random())


@st.composite
def training(
    draw: st.DrawFn,
    shape: Shape,
    kind: type = float,
    *,
    unit: float = 1,
    **settings: Any,
) -> Case:
    """Data with both labels, no two points alike, and a rate at which no trainer diverges."""
    m, n = shape
    X = draw(arrays((m, n), kind))
    X[:, 0] = np.resize(draw(st.permutations(WHOLE)), m) * (1 if kind is int else 0.75)
    y = draw(arrays(m, values=(1, -1))).astype(float if n == 3 else int)
    y[1:2] = -y[0]
    X = X * unit
    eta = float(f"{1 / (with_ones(X) ** 2).sum():.1g}")
    settings = {"eta": eta, "random_state": 2 + draw(seeds()) % 1000, **settings}
    return Case(X=X, y=y, **settings, known=after_reset(settings["random_state"], n))


def batch_size_of(case: Case) -> int:
    """All three trainers are one method: AdalineGD has batches of m, and AdalineSGD of 1."""
    return getattr(case, "batch_size", 1 if hasattr(case, "shuffle") else len(case.y))


def _in_order(case: Case) -> Case:
    """Add the errors and the final weights of a fit without shuffle."""
    m, known = len(case.y), case.known
    epochs, known.rows = np.divmod(np.arange(case.n_iter * m), m)
    known.updates = epochs * m + known.rows // batch_size_of(case)
    points = with_ones(case.X)[known.rows]
    first_errors = case.y[known.rows] - points @ known.start
    errors = coupled_errors(points, case.eta * points, known.updates, first_errors)
    known.errors = errors.reshape(-1, m)
    known.w = known.start + case.eta * errors @ points
    return case


def _diverging(case: Case) -> Case:
    """Each update multiplies the one point's error by the same factor, until the cost is 1e35.

    The errors are a geometric series. Solving the linear system for them would lose all digits.
    """
    known, [point] = case.known, with_ones(case.X)
    known.updates, known.explodes = np.arange(case.n_iter), True
    growth = (1 - case.eta * point @ point) ** known.updates
    known.errors = (case.y - point @ known.start) * growth[:, None]
    known.w = known.start + case.eta * known.errors.sum() * point
    return case


def _fixed_data(X: list[list[int]], y: list[int], **settings: Any) -> Family:
    data = {"X": np.array(X, float), "y": np.array(y), **settings}
    return st.integers(2, 999).map(
        lambda seed: Case(**data, random_state=seed, known=after_reset(seed, len(X[0])))
    )


def _with_start_shown(case: Case) -> Case:
    """Show the starting weights in a failure's message, so that it can be worked out by hand."""
    case.w_after_reset = case.known.start
    return case


def _example(m: int, n_iter: int, eta: float = 0.1, **settings: Any) -> Case:
    """The first m points of the docstrings."""
    X, y = np.array([[2], [-1], [1]])[:m], np.array([1, -1, 1])[:m]
    case = Case(X=X, y=y, eta=eta, n_iter=n_iter, random_state=1, **settings)
    case.known = after_reset(1, 1)
    return _with_start_shown(_in_order(case))


def _fits_in_order(*settings: str) -> Cases:
    """The same fits for each trainer. `settings` names those that it has beyond the common ones."""

    def own(batch_size: int) -> dict[str, Any]:
        return {name: {"shuffle": False, "batch_size": batch_size}[name] for name in settings}

    families = (
        training((1, 2), n_iter=1, **own(batch_size=2)),
        training((3, 2), n_iter=1, **own(batch_size=3)),
        training((5, 2), n_iter=3, **own(batch_size=2)),
        training((4, 3), int, n_iter=3, random_state=0, **own(batch_size=3)),
        training((3, 3), n_iter=2, **own(batch_size=7)),
        training((5, 1), n_iter=2, **own(batch_size=1)),
        training((1, 1), int, n_iter=3, **own(batch_size=1)),
        training((6, 2), unit=100, n_iter=4, **own(batch_size=3)),
        training((70, 2), n_iter=1, **own(batch_size=16)),
        # Stopping early is tempting when nothing changes any more, and when the cost rises.
        _fixed_data([[1], [-1]], [1, -1], eta=0.4, n_iter=55, **own(batch_size=2)),
        _fixed_data([[2], [0], [-1]], [1, 1, -1], eta=0.6, n_iter=4, **own(batch_size=2)),
    )
    exploding = _fixed_data([[2]], [1], eta=20.0, n_iter=10, **own(batch_size=2)).map(_diverging)
    example = _example(3 if "batch_size" in settings else 2, n_iter=2, **own(batch_size=2))
    return Cases(
        *(family.map(_in_order) for family in families), exploding, count=1, examples=[example]
    )


BATCH_FITS = _fits_in_order()
POINT_FITS = _fits_in_order("shuffle")
MINI_BATCH_FITS = _fits_in_order("shuffle", "batch_size")


def _overflowing() -> Case:
    """The cost is infinite from the 9th epoch on, and the weights are NaN from the 17th."""
    return Case(
        X=np.array([[2.0]]), y=np.array([1]), eta=1e20, n_iter=20, known=Case(explodes=True)
    )


OVERFLOWING_FITS = Cases(st.builds(_overflowing), count=1)


def _one_epoch(example: Case, *fits: tuple[Shape, dict[str, Any]]) -> Cases:
    """Ordinary fits of one epoch, so that an answer that fails only edge cases keeps some marks."""
    families = (training(shape, n_iter=1, **settings) for shape, settings in fits)
    return Cases(
        *(each.map(_in_order).map(_with_start_shown) for each in families),
        count=1,
        examples=[example],
    )


def _runs(size: int) -> dict[str, Any]:
    return {"shuffle": False, "batch_size": size}


SHAPES = [(3, 2), (5, 3), (4, 2), (6, 3)]
IN_ORDER: dict[str, Any] = {"shuffle": False}
# At a small rate the starting weights matter, and at a large one a second update does.
SHAPES_AND_RATES: list[tuple[Shape, dict[str, Any]]] = [
    *((shape, {}) for shape in SHAPES),
    *((shape, {"eta": eta}) for shape in SHAPES[1:3] for eta in (0.001, 0.1)),
]
ONE_BATCH = _one_epoch(_example(3, 1), *SHAPES_AND_RATES)
ONE_POINT = _one_epoch(_example(1, 1, **IN_ORDER), *(((1, n), IN_ORDER) for n in (2, 3, 4)))
ONE_RUN = _one_epoch(
    _example(3, 1, **_runs(3)),
    *((shape, rate | _runs(shape[0])) for shape, rate in SHAPES_AND_RATES),
)
POINT_EPOCH = _one_epoch(_example(2, 1, **IN_ORDER), ((6, 3), IN_ORDER))
MINI_BATCH_EPOCH = _one_epoch(_example(2, 1, **_runs(1)), ((6, 3), _runs(2)))

# At this rate the weights all but stand still, so a wrong update does not spoil the cost.
STILL: dict[str, Any] = {"eta": 1e-15}
STILL_POINTS = _one_epoch(
    _example(2, 1, **STILL, **IN_ORDER), *((shape, STILL | IN_ORDER) for shape in SHAPES[:3])
)
STILL_RUNS = _one_epoch(
    _example(2, 1, **STILL, **_runs(2)),
    *(((m, 2), STILL | _runs(size)) for m, size in ((6, 2), (6, 3), (8, 4))),
)
POINTS_TO_REORDER = Cases(training((3, 2), n_iter=1), count=1)
# With these seeds, NumPy's shuffle begins with each of the six orders.
RUNS_TO_REORDER = Cases(
    *(training((3, 2), n_iter=1, batch_size=2, random_state=seed) for seed in (2, 3, 4, 5, 8, 18)),
    count=1,
)


def _with_every_order(case: Case) -> Case:
    m, size = len(case.y), batch_size_of(case)
    orders = case.known.orders = all_orders(m, size)
    case.known.maps = epoch_maps(case, orders, np.arange(m) // size, case.y[orders])
    return case


def _two_epochs_in_any_order(case: Case) -> Case:
    moves = _with_every_order(case).known.maps.moves
    states = moves @ (moves @ np.append(1, case.known.start)).T
    case.known = Case(outcomes=states.swapaxes(1, 2)[..., 1:].reshape(len(moves) ** 2, -1))
    return case


def _shuffled(shape: Shape, kind: type = float, **settings: Any) -> Family:
    return training(shape, kind, n_iter=2, shuffle=True, **settings).map(_two_epochs_in_any_order)


SHUFFLED_POINTS = Cases(_shuffled((4, 2)), _shuffled((4, 3), int), _shuffled((1, 2)), count=2)
SHUFFLED_BATCHES = Cases(
    _shuffled((5, 2), batch_size=2),
    _shuffled((6, 3), int, batch_size=3),
    _shuffled((3, 1), batch_size=4),
    # NumPy's shuffle starts with a run that catches a slice from its first row to its last.
    _shuffled((5, 2), batch_size=3, random_state=6),
    count=2,
)


def _with_distinguishable_orders(m: int, **settings: Any) -> Case:
    """Data on which each order has a cost and weights of its own."""
    X, y = np.array([[0.7], [-1.3], [1.9], [0.2], [-0.6]]), np.array([1, -1, -1, 1, 1])
    case = Case(X=X[:m], y=y[:m], eta=0.2, shuffle=True, **settings, known=Case())
    return _with_every_order(case)


def _first_epochs(**settings: Any) -> Cases:
    def with_seeds(first: int) -> Case:
        case = _with_distinguishable_orders(
            5, n_iter=1, random_states=[0, *range(first, first + 8)], **settings
        )
        starts = [np.append(1, after_reset(seed, 1).start) for seed in case.random_states]
        outcomes = [(case.known.maps.moves @ start)[:, 1:] for start in starts]
        case.known = Case(orders=case.known.orders, starts=starts, outcomes=outcomes)
        return case

    return Cases(st.integers(1, 999).map(with_seeds), count=1, statistical=True)


FIRST_POINTS, FIRST_BATCHES = _first_epochs(), _first_epochs(batch_size=2)


def _long_fit(m: int, n_iter: int, random_state: int, **settings: Any) -> Family:
    """The same case in every draw, so that it runs only once and its verdict never varies."""
    case = _with_distinguishable_orders(m, n_iter=n_iter, random_state=random_state, **settings)
    case.known.start = after_reset(random_state, 1).start
    return st.just(case)


# So many epochs tell a fair shuffle of four points from swapping each with any other.
MANY = 6000
LONG_POINT_FITS = Cases(
    _long_fit(3, 240, 0), _long_fit(4, 60, 7, n_iter_by_hand=MANY), count=1, statistical=True
)
LONG_BATCH_FITS = Cases(
    _long_fit(3, 200, 0, batch_size=1),
    _long_fit(3, 60, 5, batch_size=2),
    _long_fit(4, 120, 6, batch_size=2),
    # Under any shuffle, some of these runs catch a slice from the first row to the last.
    _long_fit(5, 60, 8, batch_size=3),
    _long_fit(4, 40, 7, batch_size=1, n_iter_by_hand=MANY),
    count=1,
    statistical=True,
)


@st.composite
def refits(draw: st.DrawFn, earlier: Shape, kind: type, **settings: Any) -> Case:
    case = draw(training((7, 2), kind, n_iter=4, **settings))
    case.earlier_X = draw(arrays(earlier))
    return case


REFITS = Cases(
    refits((7, 2), float), refits((3, 2), int, random_state=0), refits((3, 1), float), count=1
)


@st.composite
def partial_fits(
    draw: st.DrawFn, shape: Shape, kind: type, fit_first: bool = False, size: float | None = None
) -> Case:
    """With `size`, w_ is set beforehand, to numbers of about that size."""
    case = draw(training(shape, kind, n_iter=2, shuffle=shape != (3, 2), fit_first=fit_first))
    case.w_ = None if size is None else size * draw(arrays(1 + shape[1]))
    return _with_one_pass(case)


def _with_one_pass(case: Case) -> Case:
    rows = np.arange(len(case.y))
    case.known.move = epoch_maps(case, rows[None], rows, case.y[None]).moves[0]
    return case


FIRST_PARTIAL_FITS = Cases(
    partial_fits((3, 2), float),
    partial_fits((7, 3), int),
    partial_fits((1, 2), float),
    partial_fits((1, 1), float),
    partial_fits((6, 1), float),
    partial_fits((3, 3), float),
    count=1,
    examples=[_with_one_pass(_example(2, 2, shuffle=False, fit_first=False, w_=None))],
)
ONE_PASS = Cases(training((4, 2), n_iter=1), count=1)
LATER_PARTIAL_FITS = Cases(
    partial_fits((3, 2), float, fit_first=True),
    partial_fits((7, 2), int, fit_first=True),
    partial_fits((1, 3), float, fit_first=True),
    partial_fits((6, 2), float, size=1),
    partial_fits((3, 2), float, size=0),
    count=1,
)
