"""Everything that the explorer shows, as a plain object with no widgets."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ppdm.core.exposure import Standing
from ppdm.core.patterns import Rule
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.errors import BudgetExceeded, PpdmError
from ppdm.hiding.hide import hide
from ppdm.hiding.release import Release
from ppdm.mining import mine_rules
from ppdm.workbench.explorer import sentences
from ppdm.workbench.explorer.limited_hiding import OutOfTime, hide_within
from ppdm.workbench.explorer.moment import Moment
from ppdm.workbench.explorer.replay import Replay
from ppdm.workbench.explorer.threshold_boxes import (
    RULE_BUDGET,
    TypedThresholds,
    opening_thresholds,
)

FIRST_ALGORITHM = "verykios_1b"
TIME_LIMITS = (10, 30, 120)  # seconds
MOST_LISTED = 500


class ExplorerState:
    """A student's choices, and what follows from them. No choice raises: a fault becomes `error`.

    Parameters
    ----------
    data : Transactions
        The database.
    thresholds : Thresholds, optional
        Where to start.

    Attributes
    ----------
    typed : TypedThresholds
        The thresholds as they were given.
    thresholds : Thresholds or None
        Those at which the rules were mined; None if that failed.
    listed, chosen : tuple of Rule
        The rules on offer, of the `n_rules` that there are, and those of them to hide.
    replay : Replay or None
        The steps of the release.
    moment : Moment or None
        The verdicts and the side effects at `step`.
    error : str
        What went wrong and what to do about it. With an error there is no replay and no moment.
    """

    thresholds: Thresholds | None
    listed: tuple[Rule, ...]
    chosen: tuple[Rule, ...]
    replay: Replay | None
    moment: Moment | None

    def __init__(self, data: Transactions, thresholds: Thresholds | None = None) -> None:
        if not isinstance(data, Transactions) or not isinstance(thresholds, Thresholds | None):
            raise PpdmError("Give ppdm.Transactions and then, if you like, ppdm.Thresholds.")
        if not len(data.cells.codes):
            raise PpdmError("There is nothing to explore: the data holds no item.")
        self.data, self.algorithm = data, FIRST_ALGORITHM
        self.time_limit: float = TIME_LIMITS[0]
        # The student's own choice outlives thresholds at which it cannot be mined.
        self._wanted: tuple[Rule, ...] = ()
        self.set_thresholds(TypedThresholds.of(thresholds or opening_thresholds(data)))

    @property
    def release(self) -> Release | None:
        return self.replay.release if self.replay else None

    @property
    def explanation(self) -> str:
        """Why there is nothing to step through, or why the last step leaves a rule unhidden."""
        if self.error:
            return ""
        if not self.listed:
            return f"No rule reaches {self.thresholds}. Lower the support or the confidence."
        if not self.replay or not self.moment:
            return "No rule is chosen. Click one in the list, or Ctrl-click several."
        is_over = self.step == self.replay.n_steps
        return sentences.of_ending(self.replay.release, self.moment) if is_over else ""

    def set_thresholds(self, typed: TypedThresholds) -> None:
        """Mine again. The chosen rules stay if they are minable; if none is, take the first."""
        self.typed = typed
        self.thresholds, self.listed, self.chosen, self.n_rules = None, (), (), 0
        self._clear()
        with self._reporting_faults():
            self._mine(typed.parsed())
        self._hide()

    def set_algorithm(self, name: str) -> None:
        self.algorithm = name
        self._hide()

    def set_time_limit(self, seconds: float) -> None:
        self.time_limit = seconds
        if self.error:
            self._hide()

    def choose(self, rules: Iterable[Rule]) -> None:
        """Hide some of the listed rules."""
        self._wanted = tuple(rules)
        self.chosen = tuple(rule for rule in self.listed if rule in self._wanted)
        self._hide()

    def go_to(self, step: int) -> None:
        """Show the data after so many edits."""
        if replay := self.replay:
            with self._reporting_faults():
                self.step = min(max(step, 0), replay.n_steps)
                data, thresholds = replay.data_at(self.step), replay.release.thresholds
                self.moment = Moment(self.data, data, self.chosen, thresholds)

    def _mine(self, thresholds: Thresholds) -> None:
        mined = mine_rules(self.data, thresholds, budget=RULE_BUDGET)
        minable = Standing(self.data, self._wanted).minable(thresholds)
        still_wanted = [rule for rule in self._wanted if rule in minable]
        self.listed = tuple(
            dict.fromkeys([*mined.at(mined.most_frequent(MOST_LISTED)), *still_wanted])
        )
        self.chosen = tuple(rule for rule in self.listed if rule in minable) or self.listed[:1]
        self.thresholds, self.n_rules = thresholds, len(mined)

    def _hide(self) -> None:
        if self.thresholds is None:  # their error stays on show
            return
        self._clear()
        if self.chosen:
            problem = self.data, self.chosen, self.thresholds, self.algorithm
            with self._reporting_faults():
                # The first algorithm is always quick, so opening need not wait for a worker.
                is_quick = self.algorithm == FIRST_ALGORITHM
                release = hide(*problem) if is_quick else hide_within(self.time_limit, *problem)
                self.replay = Replay(release)
            self.go_to(0)

    def _clear(self) -> None:
        self.replay = self.moment = None
        self.step, self.error = 0, ""

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        try:
            yield
        except (Exception, KeyboardInterrupt) as error:
            self._clear()
            self.error = f"{sentences.cause_of(error)} {self._advice(error)}".strip()

    def _advice(self, error: BaseException) -> str:
        """Only what the explorer's own controls can do."""
        if self.thresholds is None:
            if not isinstance(error, BudgetExceeded):
                return ""  # the message of a mistyped threshold has its own advice
            if self.typed.parsed().min_count(len(self.data)) < len(self.data):
                return "Raise the support."
            return "So many items are in every row that no support helps. Explore other data."
        advice = "Choose another algorithm, other rules or a higher support"
        can_wait = isinstance(error, OutOfTime) and self.time_limit < max(TIME_LIMITS)
        return f"{advice}, or a longer time limit." if can_wait else f"{advice}."
