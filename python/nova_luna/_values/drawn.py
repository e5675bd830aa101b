"""The base class of everything that Jupyter shows as a picture."""


class Drawn:
    __slots__ = ()

    def _repr_svg_(self) -> str:
        raise NotImplementedError

    def _repr_html_(self) -> str:
        """Wrap the SVG in an image, which scales to fit and also shows in untrusted notebooks."""
        from base64 import b64encode

        source = f"data:image/svg+xml;base64,{b64encode(self._repr_svg_().encode()).decode()}"
        return f'<img src="{source}" alt="{type(self).__name__}" style="max-width:100%">'
