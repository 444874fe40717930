"""Unpickle a bare `Verdict` of format 2, whose field `arm_count` was named `arms`."""

from typing import Any

from goodarms.study import verdict


class Verdict(verdict.Verdict):
    """The class that such a pickle names. An instance becomes an ordinary `Verdict` when its state is set."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        state["arm_count"] = state.pop("arms")
        vars(self).update(state)
        object.__setattr__(self, "__class__", verdict.Verdict)
