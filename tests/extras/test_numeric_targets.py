"""The regressors' defaults, on targets that are exact, dwarfed, stepped or out of range."""

import warnings
from statistics import geometric_mean

import numpy as np
import pytest

import treenet as tn
from treenet.datasets.dirty import FAULTS, dirty

LINE = [[x] for x in range(50)], [2 * x for x in range(50)]


def over_the_forest(model, X, y, folds=5):
    """The model's RMSE over a random forest's, on the first few of five folds."""
    forest = pytest.importorskip("sklearn.ensemble").RandomForestRegressor(30, random_state=0)
    ours = theirs = 0
    for train, test in list(tn.folds(tn.table(X, y, regression=True), 5))[:folds]:
        ours += model.fit(train).model_.error(test)
        theirs += np.mean((forest.fit(train.X, train.y).predict(test.X) - test.y) ** 2) ** 0.5
    return ours / theirs


def test_a_column_counts_though_another_dwarfs_it():
    designs = np.random.default_rng(1).random((22, 5))
    X = np.array([[*design, speed] for design in designs for speed in np.linspace(0, 1, 14)])
    y = np.exp(6 * X[:, 5]) * (1 + 0.25 * (X[:, 1] - 0.5) + 0.1 * (X[:, 3] - 0.5))
    assert over_the_forest(tn.TreeNetRegressor(), X, y, folds=2) < 0.7


def test_a_target_with_little_noise_is_fitted_closely():
    rng = np.random.default_rng(1)
    x = rng.random((4, 1500))
    y = rng.normal(np.sin(9 * x[0] * x[1] + 4 * x[2]) * x[3], 0.02)
    assert over_the_forest(tn.TreeNetRegressor(), x.T, y, folds=1) < 0.25


def test_pruning_spares_an_exact_target():
    ratios = []
    for rng in map(np.random.default_rng, range(3)):
        x = rng.integers(5, size=(4, 170))
        y = rng.normal(np.where(x[2] == 0, 2 + 0.8 * x[0] + (x[1] > 2), 0.3 + 0.1 * x[3]), 0.03)
        ratios.append(over_the_forest(tn.TreeRegressor(), x.T, y))
    assert geometric_mean(ratios) < 1.05


def test_a_clean_step_between_two_pairs_is_kept_and_a_ragged_one_is_not():
    def leaves(y):
        return tn.TreeRegressor(max_depth=1).fit([[1], [2], [3], [4]], y).tree_.n_leaves

    assert leaves([0, 2, 5, 7]) == 2  # it removes 25, at a price of 2 x (4 / 2) / 0.25 = 16
    assert leaves([0, 2, 3.9, 5.9]) == 1  # it removes 15.2


def test_the_network_rises_a_little_past_its_range_and_names_rows_that_lie_further_out(tmp_path):
    model = tn.TreeNetRegressor().fit(*LINE)
    with warnings.catch_warnings(action="error"):
        below, first, last, above = model.predict([[-3], [0], [49], [52]])
    assert below < first - 1 and above > last + 1
    tn.save(model, tmp_path / "model.json")
    with pytest.warns(tn.TreenetWarning, match="'x0' lies outside .* 2 rows, as at 60"):
        tn.restore(tmp_path / "model.json").predict([[60], [100], [None], [20]])
    with pytest.warns(tn.TreenetWarning, match="1 row, as at -30"):
        model.network_.predict([[-30]])


def test_fitting_does_not_warn_of_rows_outside_an_inner_fold():
    with warnings.catch_warnings(action="error"):
        model = tn.TreeNetRegressor().fit([*LINE[0], [500]], [*LINE[1], 100])
        assert model.predict([[500]]) == pytest.approx([100], abs=5)


@pytest.mark.parametrize("wild", [{10: 99999}, {10: -9999, 70: -9999}], ids=str)
def test_a_wild_target_is_refused_by_its_row_unless_it_has_no_weight(wild):
    X, y = [[x] for x in range(150)], [wild.get(x, 2 * x) for x in range(150)]
    with pytest.raises(tn.TreenetError, match=f"is {wild[10]} in training row (10|70).*logarithm"):
        tn.TreeNetRegressor().fit(X, y)
    model = tn.TreeNetRegressor(epochs=50).fit(X, y, [x not in wild for x in range(150)])
    assert model.predict([[100]]) == pytest.approx([200], abs=5)


def test_the_lasso_quiets_irrelevant_columns():
    rng = np.random.default_rng(0)
    X = rng.random((700, 20))
    data = tn.table(X, rng.normal(X[:, 0] + X[:, 1], 0.2), regression=True)
    free, held = (tn.TreeNetRegressor(noise=noise).fit(data[:200]).network_ for noise in (0, 1))
    assert held.error(data[200:]) < 0.23 < free.error(data[200:])


def test_spare_units_outlast_the_lasso_when_the_tree_is_a_single_leaf():
    train, test = dirty(FAULTS, 600, regression=True, seed=2)
    model = tn.TreeNetRegressor(tree=tn.grow(train, max_depth=0)).fit(train)
    assert model.network_.error(test) < test.y.std() / 3


def test_the_network_keeps_up_with_its_tree_on_exact_steps():
    x = np.random.default_rng(0).random((3, 1200))
    data = tn.table(x.T, np.floor(3 * x[0]) * (1 + (x[1] > 0.7)), regression=True)
    model = tn.TreeNetRegressor().fit(data[:200])
    assert model.network_.error(data[200:]) < 1.05 * model.tree_.error(data[200:])


@pytest.mark.parametrize("seed", range(4))
def test_a_few_rows_beside_a_step_do_not_make_the_network_blur_it(seed):
    X = np.random.default_rng([200, seed, 3]).random((3200, 5))
    data = tn.table(X, 1.0 * (X[:, 0] > 0.37), regression=True)
    model = tn.TreeNetRegressor().fit(data[:200])
    assert model.network_.error(data[200:]) < 1.05 * model.tree_.error(data[200:]) + 1e-3


@pytest.mark.parametrize("y", [[3.0] * 40, [0.0] * 39 + [1e9]], ids=["constant", "one wild"])
def test_a_degenerate_target_gets_finite_answers(y):
    answers = tn.TreeNetRegressor().fit(LINE[0][:40], y).predict([[5], [20]])
    np.testing.assert_allclose(answers, y[0], atol=0.05 * np.ptp(y) + 0.01)
