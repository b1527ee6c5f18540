"""Under `least_loss` and `exact`: what may be edited, what is at stake, and the search."""
