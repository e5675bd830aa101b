"""Colors, tasks, tiles, decks, moves and errors: what every layer above may use."""
