"""Rewrites the README for PyPI, which cannot resolve relative links."""

import re
from collections.abc import Mapping

#: Matches code, which is left alone, or a link or picture with a relative path.
_CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`]*`|(?P<picture>!?)\[(?P<text>[^\]]*)\]\((?!\w+:|#)(?P<path>[^)\s]+)\)",
    re.DOTALL,
)


def resolve(readme: str, environment: Mapping[str, str]) -> str:
    """Point links and pictures at the commit that a GitHub workflow is building.

    Outside a workflow the repository's address is unknown, so links become plain text and pictures
    are removed.
    """
    server, repository, commit = (
        environment.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "SHA")
    )

    def replace(found: re.Match[str]) -> str:
        picture, text, path = found.groups()
        if path is None:
            return found[0]
        if not (server and repository and commit):
            return "" if picture else text
        view = "raw" if picture else "blob"
        return f"{picture}[{text}]({server}/{repository}/{view}/{commit}/{path})"

    return _CODE_OR_LINK.sub(replace, readme)
