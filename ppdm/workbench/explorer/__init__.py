"""Watch rules being hidden, edit by edit. `state` decides what is on show; `widget` shows it."""

lazy from ppdm.workbench.explorer.widget import explore

__all__ = ["explore"]
