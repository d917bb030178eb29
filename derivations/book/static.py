"""The scripts and style sheets that a site is given."""

from __future__ import annotations

import re
from pathlib import Path

from derivations.style import FONTS, font_url

_ASSETS = Path(__file__).parent / "assets"
_FONT = re.compile(r"(?<=url\()\.\./\.\./fonts/([\w.-]+)")


def files() -> dict[str, Path]:
    """Each by its name on the site. The fonts go inside the style sheets, and their licence beside them."""
    assets = {path.relative_to(_ASSETS).as_posix(): path for path in _ASSETS.rglob("*") if path.is_file()}
    return assets | {f"fonts/{path.name}": path for path in FONTS.glob("*.txt")}


def content(name: str) -> str:
    return _FONT.sub(lambda font: font_url(font[1]), files()[name].read_text(encoding="utf-8"))
