"""The study of the privacy families: its measures, its recipients, and its reference results."""

import forked
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, thorough
from hypothesis import given
from hypothesis import strategies as st

import ppdm
from ppdm.privacy.additive_noise import Noise
from ppdm.privacy.disclosure import share_of_cells_revealed, share_singled_out
from ppdm.privacy.noisy_cells import mine_noisy_cells
from ppdm.workbench.family_trials import measures_of
from ppdm.workbench.family_views import Task, view_of

REFERENCE = ROOT / "results" / "reference" / "privacy_families"
ONE_OF_EACH = [
    {"name": "wbsd", "confidence_margin": 0.1},
    {"name": "mask", "p": 0.8},
    {"name": "additive_noise", "spread": 0.4},
    {"name": "datafly", "columns": "a quarter", "k": 50},
]


@given(st.integers(0, 10**6))
def test_the_measures_of_rows_against_plain_loops(seed):
    rng = np.random.default_rng(seed)
    held, seen = rng.random((8, 4)) < 0.5, rng.choice([0, 1, 0.25, np.nan], (8, 4))
    seen[rng.integers(8)] = np.nan
    released = [row for row in range(8) if not np.isnan(seen[row]).all()]
    n_found = 0
    for target in range(6):
        gaps = {row: np.nansum((held[target, :3] - seen[row, :3]) ** 2) for row in released}
        n_found += [row for row in gaps if gaps[row] == min(gaps.values())] == [target]
    assert share_singled_out(held, seen, np.arange(3), np.arange(6)) == n_found / 6

    def n_mistakes(sights):
        cells = [(item, str(sights[row, item]), held[row, item]) for row, item in np.ndindex(8, 4)]
        alike = {cell[:2] for cell in cells}
        return sum(min(cells.count((*x, True)), cells.count((*x, False))) for x in alike)

    expected = 1 - n_mistakes(seen) / n_mistakes(np.zeros((8, 4)))
    assert share_of_cells_revealed(held, seen) == pytest.approx(expected)


@pytest.mark.parametrize("spread, tolerance", [(0.01, 0), (0.5, 0.025)])
def test_supports_come_back_from_noisy_cells(spread, tolerance):
    data, thresholds = ppdm.load("thesis_example", copies=1000), ppdm.Thresholds(0.35)
    held = data.to_frame().to_numpy()
    noisy = held + np.random.default_rng(0).normal(0, spread, held.shape)
    found = mine_noisy_cells(noisy, data.labels, Noise("gaussian", spread), thresholds)
    assert set(found) == set(ppdm.mine_itemsets(data, thresholds))
    true_counts = data.counts(itemset.items for itemset in found)
    assert np.abs(found.counts - true_counts).max() <= tolerance * len(data)


def test_rule_hiding_is_measured_as_evaluate_measures_it():
    data, thresholds = ppdm.load("mushroom"), ppdm.Thresholds(0.5, 0.75)
    task = Task(data, ppdm.draw_patterns(data, thresholds, 5), thresholds, 0)
    ours = measures_of(task, view_of(task, "wbsd"))
    theirs = ppdm.evaluate(ppdm.hide(data, task.secrets, thresholds, "wbsd"))
    shared = ours.keys() & theirs.keys()
    assert len(shared) >= 6 and all(ours[name] == theirs[name] for name in shared)
    assert ours["exposed"] and ours["lost"] and ours["ghost"]


@pytest.mark.parametrize("k", [2, 50])
def test_the_k_anonymous_view_shows_true_cells_in_groups_of_k(k):
    task = Task(ppdm.load("mushroom", 2000, coding="table"), [], ppdm.Thresholds(0.8, 0.9), 0)
    cells = view_of(task, "datafly", k=k, columns="all").cells
    is_shown = ~np.isnan(cells)
    assert (cells == task.held)[is_shown].all() and 0 < is_shown.mean() < 1
    assert pd.DataFrame(cells[is_shown.any(axis=1)]).value_counts(dropna=False).min() >= k


@pytest.mark.parametrize(
    "part, more",
    [(0, []), thorough(1, ["least_trace", {"name": "secure_mining", "parties": 3}])],
)
def test_a_first_draw_matches_the_reference(part, more, tmp_path):
    config = ppdm.compose("experiment=privacy_families")
    config["grid"] = [config["grid"][part] | {"seed": 0, "algorithm": ONE_OF_EACH + more}]
    notebook = ROOT / "notebooks" / "studies" / "privacy_families.ipynb"
    parameters = {"config": config, "output": "."}
    assert forked.call(forked.notebook, notebook, parameters, folder=tmp_path) == 0
    fresh, committed = (
        ppdm.load_results(each).filter(regex=r"^(?!run|version|seconds)")
        for each in (tmp_path, REFERENCE)
    )
    assert len(fresh.merge(committed)) == len(ONE_OF_EACH + more)
    [figure] = tmp_path.glob("*.png")
    assert (REFERENCE / figure.name).is_file()
