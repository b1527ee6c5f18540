"""Metrics and audits, of any two databases."""
