"""A review of a game as text, as a picture and as a web page."""
