"""Reading and writing the file formats: games, positions, codes, decks and reviews."""
