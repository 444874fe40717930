"""Make each call of a study atomic. The log is append-only, so a rollback is a replay of its committed prefix."""

from collections.abc import Callable
from functools import wraps
from threading import RLock
from typing import Concatenate

from goodarms.exceptions import GoodarmsError
from goodarms.study.events import Look
from goodarms.study.state import StudyState


class Transactional:
    """Holds a `StudyState`, which only methods decorated with `run_atomically` may use."""

    def __init__(self, state: StudyState) -> None:
        self._state, self._lock = state, RLock()  # kernels release the GIL
        self._checkpoint, self._needs_rollback = (state, len(state.events)), False

    def _commit(self) -> None:
        self._checkpoint = self._state, len(self._state.events)

    def _roll_back(self) -> None:
        """Rebuild the state of the last commit. If this is interrupted, it can be called again."""
        state, event_count = self._checkpoint
        self._state = StudyState(state.definition, state.events[:event_count])
        self._commit()
        self._needs_rollback = False

    def _has_only_new_looks(self) -> bool:
        state, event_count = self._checkpoint
        return self._state is state and all(isinstance(event, Look) for event in state.events[event_count:])


def run_atomically[Owner: Transactional, **Parameters, Result](
    method: Callable[Concatenate[Owner, Parameters], Result],
) -> Callable[Concatenate[Owner, Parameters], Result]:
    """Run `method` as a transaction, under its owner's lock.

    After an exception, KeyboardInterrupt included, the next call rolls the state back before it starts. So the
    exception propagates at once, and a second one cannot leave the rollback half done.
    """

    @wraps(method)
    def run_transaction(
        owner: Owner, /, *arguments: Parameters.args, **keywords: Parameters.kwargs
    ) -> Result:
        with owner._lock:
            if owner._needs_rollback:
                owner._roll_back()
            try:
                result = method(owner, *arguments, **keywords)
                owner._commit()
            except BaseException as error:
                owner._needs_rollback = True  # before any call, at which Python could handle another signal
                if isinstance(error, GoodarmsError) and owner._has_only_new_looks():
                    # Validation failed, so the state is consistent. A verdict that the error reports stays final.
                    owner._commit()
                    owner._needs_rollback = False
                raise
            return result

    return run_transaction
