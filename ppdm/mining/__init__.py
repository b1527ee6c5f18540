"""Frequent itemsets, rules and borders, with exact integer counts."""

from ppdm.mining.borders import negative_border, positive_border
from ppdm.mining.itemsets import FrequentItemsets, Itemsets, mine_itemsets
from ppdm.mining.rules import Rules, mine_rules

__all__ = [
    "FrequentItemsets",
    "Itemsets",
    "Rules",
    "mine_itemsets",
    "mine_rules",
    "negative_border",
    "positive_border",
]
