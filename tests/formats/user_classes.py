"""A user's own subclasses. The stored samples name this module, so it must not move."""

import nova_luna as nl


class Titled(nl.Game):
    def __init__(self, title, **setup):
        super().__init__(**setup)
        self.title = title


class Slotted(nl.Game):
    __slots__ = ("title",)
