"""The explorer's controls. They pass each choice to the state, and show what it then holds."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ppdm.core.patterns import Rule
from ppdm.core.thresholds import Thresholds
from ppdm.core.transactions import Transactions
from ppdm.display.explorer_figure import draw_step
from ppdm.display.style import image
from ppdm.errors import printable
from ppdm.hiding.catalogue import algorithms
from ppdm.hiding.release import Release
from ppdm.workbench.explorer.report import list_heading, paragraph, report
from ppdm.workbench.explorer.sentences import cause_of
from ppdm.workbench.explorer.state import TIME_LIMITS, ExplorerState

# With its cell, the whole fits a laptop's screen beside JupyterLab's file browser.
_HEIGHT, _CONTROLS_WIDTH, _PICTURE_HEIGHT = "490px", "290px", "280px"


class Explorer(widgets.HBox):
    """A view of an `ExplorerState`, which is its `state`. `release` is the one on show."""

    def __init__(self, state: ExplorerState) -> None:
        self.state, self._is_updating = state, False
        self._summaries = algorithms()["summary"]
        super().__init__([self._choices(), self._stage()], layout={"height": _HEIGHT})
        self.add_class("ppdm-explorer")
        self._connect()
        self._react(lambda: None)

    @property
    def release(self) -> Release | None:
        return self.state.release

    def _choices(self) -> widgets.VBox:
        def layout(**more: str) -> dict[str, str]:
            return {"width": "auto", "flex": "none"} | more

        text_box = partial(widgets.Text, continuous_update=False)
        self.support = text_box(description="Support", layout=layout(flex="1", min_width="0"))
        self.unit = widgets.Dropdown(
            options={"share": False, "rows": True}, layout=layout(width="76px")
        )
        self.confidence = text_box(description="Confidence", layout=layout())
        self.algorithm = widgets.Dropdown(
            options=list(self._summaries.index), description="Algorithm", layout=layout()
        )
        self.summary = widgets.HTML(layout=layout(min_height="57px"))  # so the list stays put
        self.heading = widgets.HTML(layout=layout())
        self.time_limit = widgets.Dropdown(
            options={f"{seconds} s": seconds for seconds in TIME_LIMITS},
            description="Time limit",
            layout=layout(),
        )
        self.rules = widgets.SelectMultiple(layout=layout(flex="1", min_height="0"))
        support = widgets.HBox([self.support, self.unit], layout=layout())
        column = [support, self.confidence, self.algorithm, self.summary, self.time_limit]
        return widgets.VBox(
            [*column, self.heading, self.rules], layout=layout(width=_CONTROLS_WIDTH)
        )

    def _stage(self) -> widgets.VBox:
        self.play = widgets.Play(interval=600, show_repeat=False, layout={"flex": "none"})
        self.step = widgets.IntSlider(
            description="Step", continuous_update=False, layout={"flex": "1"}
        )
        self.picture = widgets.Image(
            format="png",
            layout={"max_height": _PICTURE_HEIGHT, "object_fit": "contain", "flex": "none"},
        )
        self.status = widgets.HTML(layout={"overflow": "hidden auto", "flex": "1"})
        sheet = Path(__file__).with_name("explorer.css").read_text("utf-8")
        style = widgets.HTML(f"<style>{sheet}</style>", layout={"display": "none"})
        steps = widgets.HBox([self.play, self.step], layout={"flex": "none"})
        return widgets.VBox(
            [steps, self.picture, self.status, style],
            layout={"flex": "1", "max_width": "720px", "padding": "0 0 0 10px"},
        )

    def _connect(self) -> None:
        state = self.state

        def retype(**box: Any) -> None:
            state.set_thresholds(replace(state.typed, **box))

        def change_unit(is_count: bool) -> None:
            state.set_thresholds(state.typed.in_unit(is_count, len(state.data)))

        self._on(self.support, lambda text: retype(support=text))
        self._on(self.confidence, lambda text: retype(confidence=text))
        self._on(self.unit, change_unit)
        self._on(self.algorithm, state.set_algorithm)
        self._on(self.time_limit, state.set_time_limit)
        self._on(self.rules, state.choose)
        self._on(self.step, state.go_to, may_be_slow=False)
        self._on(self.play, lambda index: state.go_to(self._stops[index]), may_be_slow=False)

    def _on(
        self, control: widgets.Widget, act: Callable[[Any], None], may_be_slow: bool = True
    ) -> None:
        control.observe(lambda change: self._react(partial(act, change.new), may_be_slow), "value")

    @property
    def _stops(self) -> list[int]:
        return self.state.replay.stops if self.state.replay else [0]

    def _react(self, act: Callable[[], None], may_be_slow: bool = False) -> None:
        """Showing the state sets the controls, which must not count as further choices."""
        if self._is_updating:
            return
        self._is_updating = True
        try:
            if may_be_slow:
                self.play.playing = False
                limit = f"An algorithm is stopped after {self.time_limit.value} s."
                self._show(paragraph(f"Hiding… {limit}", "waiting"))
            act()
            self._set_controls()
            self._show(report(self.state), self._drawn())
        except BaseException as error:  # Jupyter would only log it, and leave "Hiding…" on show
            self._show(paragraph(f"{cause_of(error)} Change any choice to try again.", "error"))
        finally:
            self._is_updating = False

    def _set_controls(self) -> None:
        state, stops = self.state, self._stops
        self.support.value, self.confidence.value = state.typed.support, state.typed.confidence
        self.unit.value, self.algorithm.value = state.typed.is_count, state.algorithm
        self.summary.value = paragraph(self._summaries[state.algorithm].replace("`", ""), "aside")
        self.heading.value = paragraph(list_heading(state))
        options = tuple((_wrappable(rule), rule) for rule in state.listed)
        if self.rules.options != options:
            self.rules.options = options
        self.rules.value = state.chosen
        self.step.max, self.step.value = stops[-1], state.step
        self.play.max, self.play.value = len(stops) - 1, bisect_right(stops, state.step) - 1
        self.step.disabled = self.play.disabled = not stops[-1]

    def _drawn(self) -> bytes:
        replay, moment = self.state.replay, self.state.moment
        if not replay or not moment:
            return b""
        path = replay.path_to(self.state.step)
        return image(draw_step(path, moment.points, moment.thresholds, replay.n_steps), "png")

    def _show(self, status: str, picture: bytes = b"") -> None:
        """The two are always set together, so that neither can be stale."""
        self.picture.layout.display = None if picture else "none"
        self.picture.value, self.status.value = picture, status


def _wrappable(rule: Rule) -> str:
    """The list would break a long line within an arrow, but never at a space."""
    text = printable(rule).replace(" ", " \N{ZERO WIDTH SPACE}")
    return text.replace("->", "-\N{WORD JOINER}>")


def explore(data: Transactions, thresholds: Thresholds | None = None) -> Explorer:
    """Choose rules, an algorithm and thresholds in Jupyter, and step through the edits.

    Parameters
    ----------
    data : Transactions
        The database.
    thresholds : Thresholds, optional
        Where to start; by default, the highest support that gives a handful of rules. A count
        stays a count, and a missing confidence is 0.5.

    Returns
    -------
    Explorer
        A widget, whose `release` is the one on show, or None if there is none.

    Examples
    --------
    >>> import ppdm
    >>> ppdm.explore(ppdm.load("thesis_example")).release.algorithm
    'verykios_1b'
    """
    return Explorer(ExplorerState(data, thresholds))
