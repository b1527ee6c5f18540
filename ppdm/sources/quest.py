"""Synthetic baskets in the manner of IBM's Quest generator (Agrawal and Srikant 1994, §2.4.3)."""

from typing import Any

import numpy as np

from ppdm.cells import Cells
from ppdm.errors import PpdmError, unknown
from ppdm.jit import kernel
from ppdm.thresholds import share, whole_number
from ppdm.transactions import Transactions

MOST_CELLS = 2_000_000_000
_WBSD = {"rows": 5000, "items": 50, "patterns": 200, "pattern_length": 2}
PRESETS: dict[str, dict[str, Any]] = {
    "t10i4": {
        "rows": 100_000,
        "items": 1000,
        "row_length": 10,
        "patterns": 2000,
        "pattern_length": 4,
    },
    "wbsd_13": {**_WBSD, "row_length": 13},
    "wbsd_20": {**_WBSD, "row_length": 20},
}


def quest(
    preset: str = "t10i4",
    *,
    rows: int | None = None,
    items: int | None = None,
    row_length: float | None = None,
    patterns: int | None = None,
    pattern_length: float | None = None,
    correlation: float = 0.5,
    corruption: float = 0.5,
    corruption_variance: float = 0.1,
    seed: int = 0,
) -> Transactions:
    """Rows filled from a pool of weighted patterns, each of which may lose items on the way.

    What is not given comes from the preset. Items are labelled from 1. Under one seed, a shorter
    database is the start of a longer one. An item counts once towards a row's length, and what a
    row falls short of its drawn length is carried over, so the mean length is the one asked for.
    """
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    given = {
        "rows": rows,
        "items": items,
        "row_length": row_length,
        "patterns": patterns,
        "pattern_length": pattern_length,
    }
    shape = PRESETS[preset] | {name: value for name, value in given.items() if value is not None}
    n_rows, n_items, n_patterns = (
        whole_number(shape[name], name, 1) for name in ("rows", "items", "patterns")
    )
    for name in ("row_length", "pattern_length"):
        if not isinstance(shape[name], int | float) or not 1 <= shape[name] <= n_items:
            raise PpdmError(f"{name} must be from 1 to the number of items, not {shape[name]!r}.")
    if n_rows * shape["row_length"] > MOST_CELLS or max(n_items, n_patterns) > 1_000_000:
        raise PpdmError(
            f"The limits are {MOST_CELLS:,} occurrences, and a million items or patterns."
        )

    pool_rng, length_rng, fill_rng = np.random.default_rng(whole_number(seed, "seed", 0)).spawn(3)
    pool = _pool(
        pool_rng,
        n_items,
        n_patterns,
        shape["pattern_length"],
        float(share(correlation, "correlation")),
    )
    reachable = len(np.unique(pool.codes))
    if shape["row_length"] > reachable:
        raise PpdmError(
            f"The patterns hold {reachable} items, too few for such rows; add patterns."
        )
    weights = pool_rng.exponential(size=n_patterns)
    spread = float(share(corruption_variance, "corruption_variance")) ** 0.5
    levels = pool_rng.normal(float(share(corruption, "corruption")), spread, n_patterns).clip(
        0, 0.99
    )
    lengths = np.minimum(1 + length_rng.poisson(shape["row_length"] - 1, n_rows), reachable)
    # Drawing from a long list of tickets is much faster than searching cumulative weights.
    tickets = np.repeat(np.arange(n_patterns, dtype=np.int32), np.ceil(weights * 100).astype(int))
    cells = Cells(*_fill(pool, tickets, levels, lengths, n_items, int(fill_rng.integers(2**32))))
    return Transactions.from_codes([str(item + 1) for item in range(n_items)], cells)


def _pool(
    rng: np.random.Generator, n_items: int, n_patterns: int, length: float, correlation: float
) -> Cells:
    """Each pattern takes an exponentially distributed share of its items from the one before."""
    pool: list[list[int]] = [[]]
    for size in np.minimum(1 + rng.poisson(length - 1, n_patterns), n_items):
        n_shared = min(round(size * rng.exponential(correlation)), size, len(pool[-1]))
        chosen = dict.fromkeys(rng.permutation(pool[-1])[:n_shared].tolist())
        while len(chosen) < size:
            chosen[int(rng.integers(n_items))] = None
        pool.append(list(chosen))
    return Cells.from_lists(pool[1:])


@kernel
def _fill(
    pool: Cells,
    tickets: np.ndarray,
    levels: np.ndarray,
    lengths: np.ndarray,
    n_items: int,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    np.random.seed(seed)
    starts = np.zeros(len(lengths) + 1, np.int64)
    codes = np.empty(lengths.sum() + n_items + len(lengths) // 8, np.int32)
    last_row, drawn = np.full(n_items, -1, np.int64), np.empty(n_items, np.int32)
    n_drawn = end = due = 0
    for row in range(len(lengths)):
        due += lengths[row]
        stop = max(min(due, end + 2 * lengths[row]), end + 1)
        for _ in range(100 * lengths[row]):  # ends even if the pool's rare items never come
            if end >= stop:
                break
            if n_drawn == 0:
                pattern = tickets[int(np.random.random() * len(tickets))]
                for cell in range(pool.starts[pattern], pool.starts[pattern + 1]):
                    drawn[n_drawn] = pool.codes[cell]
                    n_drawn += 1
                while n_drawn and np.random.random() < levels[pattern]:
                    n_drawn -= 1
                    drawn[int(np.random.random() * (n_drawn + 1))] = drawn[n_drawn]
            # A pattern that does not fit goes in anyway half of the time, else to the next row.
            if end + n_drawn > stop and end > starts[row] and np.random.random() < 0.5:
                break
            for item in drawn[:n_drawn]:
                if last_row[item] != row and end < len(codes):
                    last_row[item], codes[end] = row, item
                    end += 1
            n_drawn = 0
        starts[row + 1] = end
    return starts, codes[:end]
