"""Terminate the subprocess that checks a plug-in, on completion or on a timeout."""

import json
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn


@dataclass(frozen=True)
class Watchdog:
    """Writes the violations to `report_path` as JSON, and then terminates the process."""

    report_path: Path

    def report_and_exit(self, violations: list[str]) -> NoReturn:
        """Write `violations` and exit with status 0."""
        self.report_path.write_text(json.dumps(violations), encoding="utf-8")
        os._exit(0)  # sys.exit cannot end the process while the main thread is in an infinite loop

    @contextmanager
    def enforce_timeout(self, timeout: float, message: str, source_path: Path) -> Iterator[None]:
        """If the block exceeds `timeout` seconds, report `message` with the current line of `source_path`, and exit."""

        def report_timeout() -> None:
            frames = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
            lines = [
                frame.lineno for frame in frames if Path(frame.filename).resolve() == source_path.resolve()
            ]
            location = f" (it was on line {lines[-1]})" if lines else ""
            self.report_and_exit([f"timeout after {timeout} seconds: {message}{location}"])

        timer = threading.Timer(timeout, report_timeout)
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
