"""Text, SVG and HTML. These are functions of plain data, which never holds the pile."""
