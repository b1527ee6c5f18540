"""Additive noise (Agrawal and Srikant 2000): blur each number, and recover their distribution.

This is a reconstruction, made from summaries of the paper.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy import special

from ppdm.core.thresholds import Share, share, whole_number
from ppdm.errors import PpdmError, unknown
from ppdm.privacy.chance import uniform_source

NOISES = ("uniform", "gaussian")
MOST_BINS = 1000
_MOST_POINTS, _MOST_STEPS = 4000, 2000


@dataclass(frozen=True)
class Noise:
    """Even from -spread to +spread, or Gaussian with `spread` as its standard deviation."""

    kind: str
    spread: float

    def __post_init__(self) -> None:
        if self.kind not in NOISES:
            raise unknown("noise", self.kind, NOISES)
        if not isinstance(self.spread, Real) or not 0 < self.spread < np.inf:
            raise PpdmError(f"spread must be a number above 0, not {self.spread!r}.")

    def chance_below(self, amounts: np.ndarray) -> np.ndarray:
        if self.kind == "gaussian":
            return special.ndtr(amounts / self.spread)
        return np.clip((amounts / self.spread + 1) / 2, 0, 1)

    def amount_at(self, chances: Any) -> np.ndarray:
        """The inverse of `chance_below`."""
        scaled = special.ndtri(chances) if self.kind == "gaussian" else 2 * chances - 1
        return self.spread * scaled


def _as_numbers(values: Any, name: str) -> pd.Series:
    is_flat = getattr(values, "ndim", 1) == 1 and not isinstance(values, str | set)
    if not is_flat or not isinstance(values, Iterable):
        raise PpdmError(f"{name} must be one column of numbers, such as table['age'].")
    column = pd.Series(values)
    name = name if column.name is None else f"Column {column.name!r}"
    if column.empty:
        raise PpdmError(f"{name} has no numbers.")
    if column.dtype.kind in "mMc":
        raise PpdmError(f"{name} holds {column.dtype}, where plain numbers are due.")
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    if len(odd := column[~np.isfinite(numbers)]):
        found = "a blank (NaN)" if odd.isna().iloc[0] else f"'{odd.iloc[0]}'"
        raise PpdmError(
            f"{name} holds {found} in row {odd.index[0]}, where a finite number is due. "
            "Drop such rows, or fill them in."
        )
    return numbers


def add_noise(
    values: Iterable[float], spread: float, *, noise: str = "uniform", seed: int | None = None
) -> pd.Series:
    """Add a random amount to each number.

    This protects each exact value from whoever collects them. It does not protect their
    distribution, which `reconstruct` recovers. A very high or low value still shows, and columns
    that go together give each other away. Release one noisy copy only, since the mean of several
    has less noise.

    Parameters
    ----------
    values : Series, array or list of numbers
        One column.
    spread : float
        Uniform noise lies between -spread and +spread. Gaussian noise has this standard deviation.
    noise : {"uniform", "gaussian"}, default "uniform"
        The kind of noise.
    seed : int, optional
        For experiments only: whoever guesses the seed can subtract the noise. By default the noise
        comes from the operating system, and cannot be repeated.

    Returns
    -------
    Series

    Notes
    -----
    A reconstruction of Agrawal and Srikant (2000), Privacy-preserving data mining, SIGMOD.

    Examples
    --------
    >>> import ppdm
    >>> noisy = ppdm.privacy.add_noise([34, 51, 27], spread=10)
    >>> bool((noisy - [34, 51, 27]).between(-10, 10).all())
    True
    """
    source, numbers = Noise(noise, spread), _as_numbers(values, "values")
    return numbers + source.amount_at(uniform_source(seed)(len(numbers)))


def reconstruct(
    noisy: Iterable[float],
    spread: float,
    bins: int | Iterable[float] = 20,
    *,
    noise: str = "uniform",
) -> pd.Series:
    """Estimate what share of the true values lay in each bin, from the noisy values alone.

    It starts with equal shares. Each step divides every noisy value among the bins from which it
    may have come, by Bayes' rule, and takes the totals as the new shares.

    Parameters
    ----------
    noisy : Series, array or list of numbers
        What `add_noise` gave.
    spread : float
        That of the noise which was added.
    bins : int or list of numbers, default 20
        The edges of the bins, which must cover the true values; or how many equal bins to lay over
        the noisy ones.
    noise : {"uniform", "gaussian"}, default "uniform"
        The kind of noise that was added.

    Returns
    -------
    Series
        The share of each bin. Its index holds the bins as intervals.

    Notes
    -----
    We chose three things. Values are taken to lie evenly within a bin. The steps end when one moves
    less than a single value, or after 2,000. More than 4,000 values are pooled into 4,000 runs of
    neighbours, which changes little and saves much time.

    Examples
    --------
    >>> import ppdm
    >>> ages = [20, 22, 24, 26, 28] * 3000 + [60, 62, 64, 66, 68] * 1000
    >>> noisy = ppdm.privacy.add_noise(ages, spread=25)
    >>> shares = ppdm.privacy.reconstruct(noisy, spread=25, bins=[19, 29, 59, 69])
    >>> [round(4 * share) for share in shares]  # in quarters
    [3, 0, 1]
    """
    source, numbers = Noise(noise, spread), np.sort(_as_numbers(noisy, "noisy").to_numpy())
    edges = _edges(bins, numbers)

    def likelihoods(points: np.ndarray) -> np.ndarray:
        """For each bin, the density with which one of its values turns into each point."""
        below = source.chance_below(points - edges[:, None])
        return -np.diff(below, axis=0) / np.diff(edges)[:, None]

    for extreme in numbers[[0, -1]]:
        if not likelihoods(np.array([extreme])).any():
            raise PpdmError(
                f"No value from {edges[0]:g} to {edges[-1]:g} can become {extreme:g} under this "
                "noise. Widen the bins, or check spread= and noise=."
            )
    starts = np.linspace(0, len(numbers), min(len(numbers), _MOST_POINTS) + 1).round().astype(int)
    sizes = np.diff(starts)
    points = np.add.reduceat(numbers, starts[:-1]) / sizes
    shares = likeliest_shares(likelihoods(points), sizes)
    return pd.Series(shares, pd.IntervalIndex.from_breaks(edges), name="share")


def _edges(bins: Any, numbers: np.ndarray) -> np.ndarray:
    given = _as_numbers(bins, "bins").to_numpy() if isinstance(bins, Iterable) else None
    n_bins = whole_number(bins, "bins", 1) if given is None else len(given) - 1
    if n_bins > MOST_BINS:
        raise PpdmError(f"There may be at most {MOST_BINS:,} bins, not {n_bins:,}.")
    edges = np.histogram_bin_edges(numbers, n_bins) if given is None else given
    if not n_bins or (np.diff(edges) <= 0).any():
        raise PpdmError("bins needs two edges or more, each above the one before.")
    return edges


def likeliest_shares(likelihoods: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """The paper's iteration: the shares of the true values that best explain what was seen.

    `likelihoods[true, noisy]` says how readily the one turns into the other. `seen` has how often
    each noisy value came up. If it has several rows, each is a problem of its own.
    """
    n_values = seen.sum(axis=-1, keepdims=True)
    counts = n_values * np.full(len(likelihoods), 1 / len(likelihoods))
    for _ in range(_MOST_STEPS):
        expected = np.maximum(counts @ likelihoods, 1e-200)  # never divide by 0
        before, counts = counts, counts * ((seen / expected) @ likelihoods.T)
        # Further steps would mostly fit the accidents of the sample.
        if np.abs(counts - before).sum(axis=-1).max() / 2 < 1:
            break
    return counts / n_values


def noise_privacy(spread: float, *, noise: str = "uniform", certainty: Share = 0.95) -> float:
    """Work out the paper's measure of privacy: how wide a range it takes to catch a true value.

    It leaves out what the distribution itself tells. If nobody is under 18, a noisy age of 9 with
    a spread of 10 pins the true age to within a year.

    Parameters
    ----------
    spread : float
        That of the noise.
    noise : {"uniform", "gaussian"}, default "uniform"
        The kind of noise.
    certainty : float or str, default 0.95
        How often the range must hold the true value.

    Returns
    -------
    float
        The width, in the units of the values.

    Examples
    --------
    >>> import ppdm
    >>> round(ppdm.privacy.noise_privacy(10), 1)
    19.0
    >>> round(ppdm.privacy.noise_privacy(10, noise="gaussian"), 1)
    39.2
    """
    upper_end = float(1 + share(certainty, "certainty")) / 2
    return float(2 * Noise(noise, spread).amount_at(upper_end))
