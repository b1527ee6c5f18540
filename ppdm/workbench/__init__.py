"""Trials and sweeps, their results and plots, and the notebooks that run them."""
