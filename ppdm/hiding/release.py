"""What `hide` gives: a sanitized database, which is written only if it gives nothing away."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ppdm import formats
from ppdm.core.exposure import Standing
from ppdm.core.norms import Norms
from ppdm.core.pairing import Pairing
from ppdm.core.patterns import listed
from ppdm.core.problem import check_anything_to_hide
from ppdm.core.transactions import Transactions
from ppdm.disk.places import as_path
from ppdm.errors import PpdmError, StillExposed, caution
from ppdm.evaluation.outcome import Outcome
from ppdm.evaluation.verdict import other_keys
lazy from ppdm.display import pages


@dataclass(frozen=True, eq=False, repr=False)
class Release(Outcome):
    """A sanitized database, as `hide` gives it.

    Attributes
    ----------
    data, original : Transactions
        The database after and before.
    exposed : tuple of patterns
        The sensitive patterns that some plain reading gives away, margins included.
    minable : tuple of patterns
        Those that are certainly still minable at the stated thresholds, as the papers count.
    edits : DataFrame or None
        The `row`, `item` and `action` of each edit; None if a new database was built. They undo the
        hiding, so keep them as secret as the original.
    algorithm : str
        The name of what made it.
    parameters : dict
        The value of each of its parameters.
    notes : list of str
        What the algorithm has to say to people.
    facts : dict
        What it reports for the results table, such as `proved_optimal`.

    Examples
    --------
    >>> import ppdm
    >>> data = ppdm.load("thesis_example")
    >>> thresholds = ppdm.Thresholds(support=0.4, confidence=0.5)
    >>> release = ppdm.hide(data, ["b -> a"], thresholds, "verykios_1b")
    >>> release.edits.to_dict("records")
    [{'row': 4, 'item': 'a', 'action': 'remove'}]
    """

    algorithm: str
    parameters: dict[str, Any]
    edits: pd.DataFrame | None
    notes: list[str]
    facts: dict[str, Any]

    @property
    def crowd(self) -> int:
        asked = self.parameters.get("crowd") if self.algorithm == "least_trace" else None
        return asked or super().crowd

    @property
    def extent(self) -> str:
        """How much was done, in a few words."""
        if self.edits is None:
            return f"a new database of {len(self.data):,} rows"
        return "1 edit" if len(self.edits) == 1 else f"{len(self.edits):,} edits"

    def __repr__(self) -> str:
        exposed = self.exposed
        never_minable = set(self.problem.never_minable) - set(exposed)
        n_at_stake = len(self.sensitive) - len(never_minable)
        hidden = f"{n_at_stake - len(exposed)} of {n_at_stake} hidden"
        if n_unminable := len(exposed) - len(self.minable):
            hidden += f", {n_unminable} exposed though not minable"
        hidden += f", {len(never_minable)} never minable" if never_minable else ""
        facts = "".join(f", {name}={value}" for name, value in self.facts.items())
        return f"<Release by {self.algorithm}: {hidden}, {self.extent}{facts}>"

    def _repr_html_(self) -> str:
        return pages.release_html(self)

    def write(
        self,
        path: str | Path,
        *,
        edits: str | Path | None = None,
        allow_exposed: bool = False,
        allow_unminable: bool = False,
        force: bool = False,
    ) -> None:
        """Write the release in the shape of its original, once it has been read back and recounted.

        Parameters
        ----------
        path : str or Path
            The file. The input is never replaced.
        edits : str or Path, optional
            A file for the log of the edits. The two appear together or not at all.
        allow_exposed : bool, default False
            Whether to write even if a sensitive pattern is exposed.
        allow_unminable : bool, default False
            Whether to write even if no sensitive pattern was minable to begin with.
        force : bool, default False
            Whether to replace an existing file.

        Raises
        ------
        StillExposed
            If a pattern is exposed, or if another column would give the edits away.

        Examples
        --------
        >>> import ppdm
        >>> data = ppdm.load("thesis_example")
        >>> thresholds = ppdm.Thresholds(support=0.4, confidence=0.5)
        >>> release = ppdm.hide(data, ["b -> a"], thresholds, "verykios_1b")
        >>> release.write("shared.dat", force=True)
        >>> ppdm.read("shared.dat") == release.data
        True
        """

        def check(read_back: Transactions) -> None:
            self._recount(read_back)
            if not allow_exposed:
                n_doubtful = self.data.n_doubtful
                self._refuse_exposure(
                    read_back.with_labels(self.data.labels).replace(n_doubtful=n_doubtful)
                )

        path, log_path = as_path(path), None if edits is None else as_path(edits)
        formats.check_target(self.original, path, log_path, force=force)
        if log_path and self.edits is None:
            raise PpdmError(f"{self.algorithm} built a new database, so it has no edits to log.")
        if not allow_unminable:
            check_anything_to_hide(self.problem)
        if not allow_exposed:
            self._refuse_broken_mirrors()
            self._refuse_exposure(self.data)
        log = (self.edits, log_path) if log_path else None
        formats.write(self._to_write, path, check, log=log, allow_exposed=allow_exposed)
        for message in (*self.cautions, *other_keys(self.under_other_keys)):
            caution(message)

    @cached_property
    def _to_write(self) -> Pairing:
        """The rows of a new database take no line of the old one, even where they are equal."""
        if self.edits is None or not self.pairing:
            return Pairing.anew(self.original, self.data)
        return self.pairing

    @property
    def cautions(self) -> list[str]:
        """What the owner should know of the written file, besides its exposure."""
        said = formats.cautions_of(self._to_write)
        if n_rows := self._n_implausible_rows():
            said.append(
                f"{n_rows:,} edited rows now pair values that never go together in the input."
            )
        return said

    def _n_implausible_rows(self) -> int:
        norms = Norms.of(self.original)
        if self.edits is None or not self.pairing or not norms.table.form.removal_substitutes:
            return 0
        rows = self.pairing.edited_rows
        rows = np.setdiff1d(rows[rows < len(self.original)], self.pairing.deleted)
        return norms.n_implausible(rows, self.pairing.in_place.cells.take(rows))

    def _recount(self, read_back: Transactions) -> None:
        found = dict(zip(read_back.labels, read_back.item_counts, strict=True))
        for label, count in zip(self.data.labels, self.data.item_counts, strict=True):
            if found.get(label, 0) != count:
                raise PpdmError(f"Nothing was written: {label!r} does not read back from the file.")

    def _refuse_exposure(self, data: Transactions) -> None:
        standing = Standing.of(data, self.sensitive)
        if exposed := standing.exposed(self.problem.thresholds, self.original):
            ways = listed((f"'{pattern}' ({way})" for pattern, way in exposed.items()), 3)
            is_ours = self.algorithm == "least_trace"
            remedy = " ".join([*self.notes, "Write"]) if is_ours else "Use least_trace, or write"
            raise StillExposed(
                f"Nothing was written: at {self.problem.thresholds}, {self.algorithm} leaves "
                f"minable {ways}. {remedy} it anyway with --allow-exposed."
            )

    def _refuse_broken_mirrors(self) -> None:
        """Unless the match between the two columns is itself the secret."""
        form, edited = self.original.form, self._to_write.in_place
        for pair in form.broken_mirrors(edited.cells):
            both = set(map(form.columns.index, pair))
            spans = (form.column_of(edited.codes(each.items)) for each in self.sensitive)
            if not any(both.issubset(span) for span in spans):
                raise StillExposed(
                    f"Nothing was written: the columns {pair[0]!r} and {pair[1]!r} match value "
                    "for value, so one would undo the edits to the other. Leave the one that "
                    "is in no pattern unmined, with --id, and it will change in step."
                )
