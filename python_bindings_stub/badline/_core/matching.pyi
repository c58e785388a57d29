from collections.abc import Sequence
from typing import Any

from badline._core.graph import Bank
from badline._core.manifest import Clips

def profile(
    corpora: Sequence[Clips], labels: Sequence[str], keywords: dict[str, Any], /
) -> tuple[list[dict[str, Any]], str, str, list[tuple[str, str, str]]]: ...
def fit(
    calls: Clips, speech: Clips, noise: Bank | None, keywords: dict[str, Any], /
) -> tuple[dict[str, Any], str, dict[str, Any], list[tuple[str, str, str]]]: ...
