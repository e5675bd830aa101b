"""Playing many whole games: simulations, matches between bots, and their results."""
