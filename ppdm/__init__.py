"""Association rule hiding: mine patterns, hide the sensitive ones, and measure what it cost.

Names are imported when first used, so that the command line starts at once.
"""

lazy from ppdm import privacy
lazy from ppdm.core.exposure import intervals
lazy from ppdm.core.patterns import Itemset, Rule, parse
lazy from ppdm.core.tables import from_table
lazy from ppdm.core.thresholds import Thresholds
lazy from ppdm.core.transactions import Transactions
lazy from ppdm.display import plots
lazy from ppdm.errors import BudgetExceeded, Conflict, DatasetUnavailable, PpdmError, StillExposed
lazy from ppdm.evaluation.judging import audit, evaluate, quality_lacks
lazy from ppdm.evaluation.shared_patterns import evaluate_sharing
lazy from ppdm.formats import read, read_patterns, write_patterns
lazy from ppdm.hiding.catalogue import algorithms
lazy from ppdm.hiding.contract import check_algorithm
lazy from ppdm.hiding.draft import Draft
lazy from ppdm.hiding.external_programs import external
lazy from ppdm.hiding.hide import hide
lazy from ppdm.hiding.inspection import antecedent_weights, impact_rank, zero_impact_items
lazy from ppdm.hiding.problem import Problem
lazy from ppdm.hiding.registry import algorithm
lazy from ppdm.hiding.release import Release
lazy from ppdm.hiding.sharing import share_patterns
lazy from ppdm.mining import mine_itemsets, mine_rules, negative_border, positive_border
lazy from ppdm.mining.interest import interest_measures
lazy from ppdm.quality import Asset, Attribute, ComplexConstraint, Constraint, Schema, read_asset
lazy from ppdm.sources.draws import draw_patterns
lazy from ppdm.sources.named import load
lazy from ppdm.sources.quest import quest
lazy from ppdm.workbench import course
lazy from ppdm.workbench.claims.judging import judge_claims
lazy from ppdm.workbench.explorer import explore
lazy from ppdm.workbench.ranking import leaderboard
lazy from ppdm.workbench.results import load_results
lazy from ppdm.workbench.significance import compare
lazy from ppdm.workbench.studies import compose
lazy from ppdm.workbench.summaries import best_methods, summary_table
lazy from ppdm.workbench.sweeps import run_trial, sweep

__version__ = "0.1.0"
__all__ = [
    "Asset",
    "Attribute",
    "BudgetExceeded",
    "ComplexConstraint",
    "Conflict",
    "Constraint",
    "DatasetUnavailable",
    "Draft",
    "Itemset",
    "PpdmError",
    "Problem",
    "Release",
    "Rule",
    "Schema",
    "StillExposed",
    "Thresholds",
    "Transactions",
    "algorithm",
    "algorithms",
    "antecedent_weights",
    "audit",
    "best_methods",
    "check_algorithm",
    "compare",
    "compose",
    "course",
    "draw_patterns",
    "evaluate",
    "evaluate_sharing",
    "explore",
    "external",
    "from_table",
    "hide",
    "impact_rank",
    "interest_measures",
    "intervals",
    "judge_claims",
    "leaderboard",
    "load",
    "load_results",
    "mine_itemsets",
    "mine_rules",
    "negative_border",
    "parse",
    "plots",
    "positive_border",
    "privacy",
    "quality_lacks",
    "quest",
    "read",
    "read_asset",
    "read_patterns",
    "run_trial",
    "share_patterns",
    "summary_table",
    "sweep",
    "write_patterns",
    "zero_impact_items",
]
