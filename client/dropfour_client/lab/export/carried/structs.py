"""As much of msgspec's `Struct` as `Board` and `Rules` use, since Kaggle may lack it."""

from dataclasses import dataclass, fields
from typing import Any


class Struct:
    def __init_subclass__(cls, *, kw_only: bool = False, **ignored: bool) -> None:
        # It is not frozen, since a frozen dataclass is much slower to build.
        dataclass(cls, unsafe_hash=True, kw_only=kw_only)

    def __getstate__(self: Any) -> dict[str, Any]:
        """Without cached properties, some of which cannot be pickled."""
        return {field.name: getattr(self, field.name) for field in fields(self)}
