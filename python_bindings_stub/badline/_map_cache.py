"""What decides a transform's output beside its settings, for the cache of Hugging Face's `map`."""

import uuid
from typing import Any

from badline._core import loader as _native
from badline._core.command import versions
from badline._driver import callers_in
from badline.graph import Graph


def cache_key(graph: Graph, column: str) -> object:
    """Changes with the banks, and with the files that the dataset being mapped names.

    Where those cannot be told, it is never the same twice, so nothing cached is used.
    """
    dataset = next(callers_in("datasets.arrow_dataset", "map"), None)
    files = None if dataset is None else _stamp_of_column(dataset.data, column)
    if files is None:
        return uuid.uuid4().hex
    return versions(), _native.stamp_of_banks(graph._native), files


def _stamp_of_column(table: Any, column: str) -> str | None:
    if column not in table.column_names:
        return None
    values = table.column(column)
    members = getattr(values.type, "names", ())
    if "path" in members and "array" not in members:
        parts = dict(zip(members, values.flatten(), strict=True))
        values = (
            parts["path"].filter(parts["bytes"].is_null()) if "bytes" in parts else parts["path"]
        )
    if not str(values.type).endswith("string"):
        return ""  # The audio is in the table, which has a fingerprint of its own.
    return _native.stamp_of_files(values.drop_null().unique().to_pylist())
