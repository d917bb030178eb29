"""LaTeX to MathML, which browsers draw and screen readers speak with no script."""

from __future__ import annotations

import re
import sys
from functools import lru_cache

from derivations.errors import BadInput

_INDEPENDENT = r"\mathrel{\perp\!\!\!\perp}"  # LaTeX builds ⫫ from two signs


class BadLatex(BadInput):
    """A formula that cannot be typeset."""


if sys.platform == "emscripten":
    # math-core has no build for a browser, so the workbench lends us Temml.
    from pyodide.ffi import JsException as LatexError
    from workbench_host import temml

    from derivations.notation.temml import as_math_core

    def _converted(tex: str, display: bool) -> str:
        return as_math_core(temml(tex, display))

else:
    from math_core import LatexError, LatexToMathML

    _CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)

    def _converted(tex: str, display: bool) -> str:
        return _CONVERTER.convert_with_local_state(tex, displaystyle=display)


@lru_cache(maxsize=4096)
def typeset(tex: str, display: bool = False) -> str:
    try:
        mathml = _converted(tex.replace(_INDEPENDENT, "⫫"), display)
    except LatexError as error:
        raise BadLatex(f"cannot typeset {tex.strip()}: {error}") from None
    mathml = re.sub(r"\b0(\.\d\d)\d+em", r"\1em", mathml)
    return mathml.replace("&ApplyFunction;", "\N{FUNCTION APPLICATION}").replace("&nbsp;", "\N{NBSP}")
