"""The contract violations that a kernel detects. Their messages are added in Python, so none is compiled in."""

from collections.abc import Iterator
from contextlib import contextmanager

from goodarms.engine.state import Run
from goodarms.exceptions import PluginError
from goodarms.jit.workspace import WorkspaceExhaustedError


class InvalidArmError(Exception):
    """The sampling rule selected an arm that does not exist. `run.now.arm` holds it."""


class InvalidAnswerError(Exception):
    """`run.now.answer` is not the code of an answer."""


class InvalidIdentificationError(Exception):
    """A positive answer identifies too few arms, or one that does not exist."""


@contextmanager
def convert_kernel_errors(run: Run) -> Iterator[None]:
    """Raise a PluginError for each of these violations inside the block."""
    try:
        yield
    except InvalidArmError:
        raise PluginError(
            f"the sampling rule must yield an arm from 0 to K − 1 = {run.K - 1}, got {run.now.arm}"
        ) from None
    except InvalidAnswerError:
        raise PluginError(
            f"run.now.answer must be -1, 0 or 1, got {run.now.answer}; "
            "set it with answer_positive() or answer_negative()"
        ) from None
    except InvalidIdentificationError:
        raise PluginError(
            f"a positive answer must identify {min(run.L, run.decision_rule.max_identified)} of the arms from 0 to "
            f"K − 1 = {run.K - 1}, got {run.identified[: run.now.identified_count, 0].tolist()}"
        ) from None
    except WorkspaceExhaustedError:
        raise PluginError(
            f"floats() and integers() can each allocate from 0 to {len(run.workspace.floats):,} elements per trial; "
            "call them before the rule's loop"
        ) from None
