"""Notes: what a user should know beside the result. They go to standard error, and into `--json`."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from goodarms.cli.terminal import print_stderr


class Notes(list[str]):
    """The notes of one command, in the order in which they were printed."""

    def add(self, *notes: str) -> None:
        """Append the `notes` that are new, and print them at once, so that they precede a long computation."""
        for note in notes:
            if note not in self:
                print_stderr(f"Note: {note}")
                self.append(note)


@contextmanager
def collect_notes() -> Iterator[Notes]:
    """Yield an empty `Notes`, to which every warning inside the block is added."""
    notes = Notes()
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: notes.add(str(message))
        yield notes
