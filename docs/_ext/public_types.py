"""Shows types in the reference under their public names, instead of Python's expanded forms."""

import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.domains.python import PyAttribute, PyProperty

_NAME = r"~?[\w.]*"
ALIASES = {
    rf"{_NAME}Place \| {_NAME}SpecialMove": "~nova_luna.Move",
    rf"{_NAME}Callable\[\[{_NAME}Game, {_NAME}Random\], {_NAME}Move \| str\]": (
        "~nova_luna.bots.Bot"
    ),
    rf"{_NAME}ndarray\[tuple\[[^]]*\], {_NAME}dtype\[({_NAME})\]\]": r"NDArray[\1]",
    rf": {_NAME}Unpack\[{_NAME}SetupArgs\]": "",
    rf"{_NAME}Buffer \| .*?_NestedSequence\[complex \| bytes \| str\]": "ArrayLike",
    r"mappingproxy\({}\)": "{}",
    r"~threading\.Event": "threading.Event",
    rf"{_NAME}Scalar": "~numpy.generic",
    r"nova_luna\.encoding\.Features": "nova_luna.Features",
    r"nova_luna\._[\w.]*\.(?=[A-Z])": "nova_luna.",
}


def public(text: str) -> str:
    for expanded, name in ALIASES.items():
        text = re.sub(expanded, name, text)
    return text


def rewrite_signature(*event: Any) -> tuple[str | None, ...]:
    """Rewrite the event's last two arguments: the signature and the return annotation."""
    return tuple(text and public(text) for text in event[-2:])


def with_public_type(directive: Any) -> Any:
    def run(self: Any) -> Any:
        if "type" in self.options:
            self.options["type"] = public(self.options["type"])
        return directive.run(self)

    return type(directive.__name__, (directive,), {"run": run})


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("autodoc-process-signature", rewrite_signature)
    for name, directive in ("attribute", PyAttribute), ("property", PyProperty):
        app.add_directive_to_domain("py", name, with_public_type(directive), override=True)
    return {"parallel_read_safe": True}
