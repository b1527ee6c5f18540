"""`evaluate`, `audit` and `quality_lacks`, of a release or of any two databases."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from ppdm.core.pairing import pair_rows
from ppdm.core.problem import state_problem
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.errors import PpdmError
from ppdm.evaluation.audit import Audit
from ppdm.evaluation.comparability import comparable
from ppdm.evaluation.metrics import Metrics, measure
from ppdm.evaluation.outcome import Outcome
from ppdm.quality.asset_file import quality_of
from ppdm.quality.lacks import lacks_of
from ppdm.quality.measures import Quality
from ppdm.quality.model import Asset


def evaluate(
    release: Outcome | Transactions,
    released: Transactions | None = None,
    sensitive: Any = None,
    thresholds: Thresholds | None = None,
    *,
    asset: Asset | str | Path | None = None,
    reading: str = "certain",
    recipient: bool = False,
) -> Metrics:
    """Measure what a release hid and what it broke, by mining it afresh.

    Parameters
    ----------
    release : Release or Transactions
        What `hide` gave or, with the next three, the original database.
    released : Transactions, optional
        Any tool's sanitized copy. Its rows may have been deleted, added or reordered.
    sensitive : text, patterns or a list of them, optional
        What was to be hidden, as for `hide`.
    thresholds : Thresholds, optional
        What makes a pattern minable.
    asset : Asset, str or Path, optional
        Weights and constraints: an ASSET, its file, or the name of one that ships.
    reading : {"certain", "as 0", "as 1"}, default "certain"
        How unknown cells are taken. The first counts the patterns that hold however they are read,
        and the others fill them in.
    recipient : bool, default False
        Whether to add `recovered`, the share of the secrets that a recipient names. That takes
        some seconds, since the recipient rehearses the algorithm.

    Returns
    -------
    Metrics
        A dict of every metric in docs/python.md. One that cannot be computed is None.

    Examples
    --------
    >>> import ppdm
    >>> data = ppdm.load("thesis_example")
    >>> thresholds = ppdm.Thresholds(support=0.4, confidence=0.5)
    >>> release = ppdm.hide(data, ["b -> a"], thresholds, "verykios_1b")
    >>> metrics = ppdm.evaluate(release)
    >>> metrics["hiding_failure"], metrics["lost"], metrics["ghost"]
    (0.0, 1, 0)
    """
    outcome = _outcome(release, released, sensitive, thresholds, asset)
    metrics = measure(outcome, reading)
    metrics["seconds"] = outcome.seconds
    if recipient:
        metrics["recovered"] = outcome.recovered
        metrics["candidates"] = outcome.guesses and outcome.guesses.n_candidates
    return metrics


def quality_lacks(
    release: Outcome | Transactions,
    released: Transactions | None = None,
    sensitive: Any = None,
    thresholds: Thresholds | None = None,
    *,
    asset: Asset | str | Path | None = None,
) -> pd.DataFrame:
    """Measure the accuracy, completeness and consistency that a release lacks.

    Parameters
    ----------
    release : Release or Transactions
        What `hide` gave or, with the next three, the original database.
    released : Transactions, optional
        Any tool's sanitized copy. Its rows may have been deleted, added or reordered.
    sensitive : text, patterns or a list of them, optional
        What was to be hidden, as for `hide`.
    thresholds : Thresholds, optional
        What makes a pattern minable.
    asset : Asset, str or Path, optional
        Weights and constraints: an ASSET, its file, or the name of one that ships.

    Returns
    -------
    DataFrame
        A row for each schema, and one for the whole ASSET. It holds NaN if the rows of the two
        databases cannot be matched.

    Examples
    --------
    >>> import ppdm
    >>> data = ppdm.load("thesis_example")
    >>> thresholds = ppdm.Thresholds(support=0.4, confidence=0.5)
    >>> release = ppdm.hide(data, ["b -> a"], thresholds, "verykios_1b")
    >>> print(ppdm.quality_lacks(release).loc["ASSET", "accuracy_lack"].round(3))
    0.029
    """
    outcome = _outcome(release, released, sensitive, thresholds, asset)
    return lacks_of(outcome.quality or Quality(Asset(), outcome.original), outcome.pairing)


def audit(
    release: Outcome | Transactions,
    released: Transactions | None = None,
    sensitive: Any = None,
    thresholds: Thresholds | None = None,
    *,
    asset: Asset | str | Path | None = None,
) -> Audit:
    """Find out what a curious recipient could recover from a release.

    Parameters
    ----------
    release : Release or Transactions
        What `hide` gave or, with the next three, the original database.
    released : Transactions, optional
        Any tool's sanitized copy. Its rows may have been deleted, added or reordered.
    sensitive : text, patterns or a list of them, optional
        What was to be hidden, as for `hide`.
    thresholds : Thresholds, optional
        What makes a pattern minable.
    asset : Asset, str or Path, optional
        Weights and constraints: an ASSET, its file, or the name of one that ships.

    Returns
    -------
    Audit
        It has the `exposed` patterns, a `verdict` and a table of `patterns`, and can `write` a
        page.

    Examples
    --------
    >>> import ppdm
    >>> data = ppdm.load("thesis_example")
    >>> thresholds = ppdm.Thresholds(support=0.4, confidence=0.5)
    >>> release = ppdm.hide(data, ["b -> a"], thresholds, "verykios_1b")
    >>> ppdm.audit(release).patterns[["pattern", "state", "count_after"]].to_numpy().tolist()
    [['b -> a', 'hidden', 2]]
    """
    return Audit(_outcome(release, released, sensitive, thresholds, asset))


def _outcome(
    release: Outcome | Transactions,
    released: Transactions | None,
    sensitive: Any,
    thresholds: Thresholds | None,
    asset: Asset | str | Path | None,
) -> Outcome:
    """From either way of giving it."""
    if isinstance(release, Outcome) and released is sensitive is thresholds is None:
        return replace(release, quality=quality_of(asset, release.original)) if asset else release
    are_data = isinstance(release, Transactions) and isinstance(released, Transactions)
    if not are_data or sensitive is None or thresholds is None:
        raise PpdmError("Give a Release, or the original, the release, patterns and thresholds.")
    assert isinstance(release, Transactions) and released is not None
    problem = state_problem(release, sensitive, thresholds)
    original, released = comparable(release, released, problem.patterns, problem.stated)
    pairing, quality = pair_rows(original, released), quality_of(asset, original)
    return Outcome(replace(problem, data=original), released, pairing, quality, seconds=None)
