"""Whole games by the million: runs, their results, and matches between bots."""
