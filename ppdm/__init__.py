"""Association rule hiding: mine patterns, hide the sensitive ones, and measure what it cost.

Names are imported when first used, so that the command line starts at once.
"""

import importlib
from typing import Any

__version__ = "0.1.0"
_NAMES = {
    "errors": "BudgetExceeded Conflict DatasetUnavailable PpdmError StillExposed",
    "transactions": "Transactions",
    "thresholds": "Thresholds",
    "patterns": "Itemset Rule parse",
    "exposure": "intervals",
    "tables": "from_table",
    "mining": "mine_itemsets mine_rules negative_border positive_border",
    "formats": "read read_patterns write_patterns",
    "quality": "Asset Attribute ComplexConstraint Constraint Schema read_asset",
    "sources.named": "load",
    "sources.quest": "quest",
    "sources.draws": "draw_patterns",
    "hiding.draft": "Draft",
    "hiding.problem": "Problem",
    "hiding.catalogue": "algorithm algorithms",
    "hiding.inspection": "antecedent_weights impact_rank zero_impact_items",
    "release": "Release audit evaluate hide quality_lacks",
    "contract": "check_algorithm",
    "workbench.sweeps": "run_trial sweep",
    "workbench.studies": "compose",
    "workbench.results": "load_results",
    "workbench.claims": "judge_claims",
    "workbench.summaries": "leaderboard summary_table",
    "workbench.explorer": "explore",
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = sorted([*_MODULE_OF, "plots"])


def __getattr__(name: str) -> Any:
    if name == "plots":
        return importlib.import_module("ppdm.workbench.plots")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'ppdm' has no attribute {name!r}")
    return getattr(importlib.import_module(f"ppdm.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
