"""Wrapping a library's function in place."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from resolveai_sdk.interception import current, player
from resolveai_sdk.spans import Function


def around(owner: object, name: str, *, always: bool = False) -> Callable[[Function], None]:
    """Within a run or a replay, `owner.name(...)` becomes `decorated(original, ...)`. Anywhere else it is as it was."""

    def patch(decorated: Function) -> None:
        original = getattr(owner, name)
        if getattr(original, "resolveai_patched", False):
            return

        def patched(*args: Any, **kwargs: Any) -> Any:
            if always or player() or current().run:
                return decorated(original, *args, **kwargs)
            return original(*args, **kwargs)

        async def patched_async(*args: Any, **kwargs: Any) -> Any:
            return await patched(*args, **kwargs)

        wrapper = functools.wraps(original)(patched_async if inspect.iscoroutinefunction(original) else patched)
        vars(wrapper)["resolveai_patched"] = True
        setattr(owner, name, wrapper)

    return patch
