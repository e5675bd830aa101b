"""Analysis that needs a search: reviewing games and arranging tiles."""
