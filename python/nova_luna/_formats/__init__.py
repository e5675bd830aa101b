"""Saved games, positions and decks: to and from text, and files."""
