"""Sphinx settings. `make docs` builds the manual, with warnings and broken references as errors."""

import sys
from pathlib import Path

import nova_luna

sys.path.insert(0, str(Path(__file__).parent / "_ext"))

project = "nova_luna"
release = nova_luna.__version__
copyright = "The nova_luna authors. Unofficial: not endorsed by the game's authors or publishers"

extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.napoleon",
    "generated",
    "public_types",
    "source_links",
]
exclude_patterns = ["_build", "_generated"]
myst_enable_extensions = ["deflist"]
myst_heading_anchors = 3

autosummary_generate = False
autodoc_default_options = {"members": True, "inherited-members": "Mapping,int,BaseException"}
autodoc_member_order = "bysource"
autodoc_typehints = "signature"
maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"
# Types from other projects are not linked, so that the manual builds without a network.
nitpick_ignore_regex = [
    ("py:.*", r"(collections\.abc|concurrent\.futures|numpy|os|random|threading|typing)\..*"),
    ("py:.*", r"NDArray|ArrayLike|ImportError|OSError|CancelledError"),
]

html_theme = "furo"
html_title = "nova_luna"
html_static_path = ["_static"]
html_css_files = ["manual.css"]
html_theme_options = {
    "light_css_variables": {"color-brand-primary": "#2f56c0", "color-brand-content": "#2f56c0"},
    "dark_css_variables": {"color-brand-primary": "#4fd8c8", "color-brand-content": "#4fd8c8"},
}
