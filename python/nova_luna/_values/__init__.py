"""Colors, tasks, tiles, decks, moves and errors, which every other layer may use."""
