"""The reference agrees with an implementation that was written independently of it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, RidgeClassifier, SGDRegressor
from sklearn.metrics import mean_squared_error
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer
from sklearn.preprocessing import StandardScaler

from solutions.adaline import AdalineGD, AdalineMiniBatch, AdalineSGD, standardize
from solutions.gradients import squared_loss, squared_loss_gradient
from solutions.learning_rates import Adam, Constant
from solutions.multiclass import OneVsOne, OneVsRest
from solutions.samplers import fixed_order
from solutions.sgd import gradient_descent, sgd

RATE, EPOCHS = 0.02, 4


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def points(rng):
    """Off-centre and unbalanced, with the labels -1 and +1."""
    X = rng.normal(0.5, 1, (23, 3))
    return X, np.where(X @ [1, -2, 0.5] + rng.normal(size=23) > 0.5, 1, -1)


def per_point_regressor(**options):
    return SGDRegressor(
        loss="squared_error",
        penalty=None,
        learning_rate="constant",
        eta0=RATE,
        max_iter=EPOCHS,
        shuffle=False,
        tol=None,
        **options,
    )


def started_like(model, X, y):
    start = AdalineSGD(random_state=model.random_state)
    start.reset(X.shape[1])
    return per_point_regressor().fit(X, y, coef_init=start.w_[1:], intercept_init=start.w_[:1])


def weights(regressor):
    return np.append(regressor.intercept_, regressor.coef_)


def test_squared_loss(points):
    X, y = points
    theta = np.array([0.3, -1, 2])
    assert squared_loss(theta, X, y) == pytest.approx(mean_squared_error(y, X @ theta) / 2)


def test_gradient_descent_reaches_least_squares(points):
    path = gradient_descent(
        squared_loss_gradient, np.ones(3), *points, learning_rate=0.3, n_iterations=300
    )
    assert_allclose(path[-1], LinearRegression(fit_intercept=False).fit(*points).coef_)


def test_sgd_point_by_point(points, rng):
    path = sgd(
        squared_loss_gradient,
        np.ones(3),
        *points,
        step=Constant(RATE).step,
        sampler=fixed_order,
        batch_size=1,
        n_epochs=EPOCHS,
        rng=rng,
    )
    theirs = per_point_regressor(fit_intercept=False).fit(*points, coef_init=np.ones(3))
    assert_allclose(path[-1], theirs.coef_, rtol=1e-12)


@pytest.mark.parametrize("betas", [(0.9, 0.999), (0.5, 0.8)])
def test_adam(rng, betas):
    # scikit-learn adds eps before it corrects s, so the two agree only without it.
    ours = Adam(RATE, *betas, eps=0)
    theirs = AdamOptimizer([np.zeros(3)], RATE, *betas, epsilon=0)
    for gradient in rng.normal(size=(200, 3)):
        theta = np.zeros(3)
        theirs.update_params([theta], [gradient])
        assert_allclose(ours.step(gradient, 0), -theta, rtol=1e-10)


def test_standardize(points, rng):
    X, new = points[0] * [1, 0, 100] + 0.1, rng.normal(size=(5, 3))
    scaler = StandardScaler().fit(X)
    assert_allclose(standardize(X), scaler.transform(X), atol=1e-12)
    assert_allclose(standardize(new, reference=X), scaler.transform(new))


@pytest.mark.parametrize(
    ("trainer", "options"), [(AdalineSGD, {}), (AdalineMiniBatch, {"batch_size": 1})]
)
def test_per_point_adaline(points, trainer, options):
    ours = trainer(eta=RATE, n_iter=EPOCHS, shuffle=False, **options).fit(*points)
    theirs = started_like(ours, *points)
    assert_allclose(ours.w_, weights(theirs), rtol=1e-12)
    assert_allclose(ours.net_input(points[0]), theirs.predict(points[0]), rtol=1e-10)


def test_partial_fit_goes_on_from_the_weights(points):
    X, y = points
    ours = AdalineSGD(eta=RATE, n_iter=EPOCHS, shuffle=False).fit(X, y).partial_fit(X[:7], y[:7])
    theirs = started_like(ours, X, y).partial_fit(X[:7], y[:7])
    assert_allclose(ours.w_, weights(theirs), rtol=1e-12)


def test_batch_adaline_reaches_least_squares(points):
    ours = AdalineGD(eta=RATE, n_iter=500).fit(*points)
    assert_allclose(ours.w_, weights(LinearRegression().fit(*points)))


@pytest.fixture
def five_classes(rng):
    """The labels are noise, so that the classifiers contradict each other in many new rows."""
    labels = rng.choice(["elk", "ant", "dormouse", "bee", "cat"], 60)
    return rng.normal(size=(60, 4)), labels, rng.normal(size=(500, 4))


def test_one_vs_rest(five_classes):
    X, y, new = five_classes
    ours = OneVsRest(RidgeClassifier).fit(X, y)
    theirs = OneVsRestClassifier(RidgeClassifier()).fit(X, y)
    assert_array_equal(ours.classes_, theirs.classes_)
    assert_allclose(ours.decision_function(new), theirs.decision_function(new))
    assert_array_equal(ours.predict(new), theirs.predict(new))


def test_one_vs_one_with_tied_votes(five_classes):
    X, y, new = five_classes
    theirs = OneVsOneClassifier(RidgeClassifier()).fit(X, y)
    votes = np.sort(theirs.decision_function(new).round())
    assert (votes[:, -1] == votes[:, -2]).sum() > 10
    assert_array_equal(OneVsOne(RidgeClassifier).fit(X, y).predict(new), theirs.predict(new))


@pytest.mark.parametrize(("wrapper", "right"), [(OneVsRest, 127), (OneVsOne, 147)])
def test_least_squares_on_iris(wrapper, right):
    X, y = load_iris(return_X_y=True)
    model = wrapper(lambda: RidgeClassifier(alpha=0)).fit(X, y)
    assert (model.predict(X) == y).sum() == right
