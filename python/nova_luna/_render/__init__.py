"""Text, SVG and HTML. Everything here is drawn from plain data that never includes the pile."""
