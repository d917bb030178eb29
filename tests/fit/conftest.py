import io
from collections.abc import Callable

import pytest

from derivations.fit.fitting import Fit, fit


@pytest.fixture
def fit_text() -> Callable[..., Fit]:
    """Fit a model to a file with this content."""

    def run(model: str, content: str | bytes, **flags: object) -> Fit:
        return fit(model, io.BytesIO(content.encode() if isinstance(content, str) else content), **flags)

    return run
