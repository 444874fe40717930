"""Limit the terminal to progress and failures. Snakemake's log file still gets every line."""

import logging
import re

from snakemake.logging import logger

_STATUS_ATTRIBUTE = "from_goodarms"
_MAX_LINE_LENGTH = 400
# The executor plugins log a cluster job's id and log file at level INFO.
_SUBMISSION_PATTERN = re.compile("SLURM run ID|with (SLURM|external) jobid")


class _TruncatingFormatter(logging.Formatter):
    """Truncates long lines, such as the list of every input of a failed job."""

    def __init__(self, formatter: logging.Formatter) -> None:
        super().__init__()
        self._formatter = formatter

    def format(self, record: logging.LogRecord) -> str:
        lines = self._formatter.format(record).split("\n")
        return "\n".join(line[:_MAX_LINE_LENGTH] + "…" * (len(line) > _MAX_LINE_LENGTH) for line in lines)


def log_status(message: str) -> None:
    """Log `message` to Snakemake's logger, marked so that it passes the filter."""
    logger.info(message, extra={_STATUS_ATTRIBUTE: True})


def _is_shown(record: logging.LogRecord) -> bool:
    return (
        record.levelno >= logging.WARNING
        or hasattr(record, _STATUS_ATTRIBUTE)
        or _SUBMISSION_PATTERN.search(str(record.msg)) is not None
    )


def install_log_filter() -> None:
    """Show only warnings, errors, cluster job ids and `log_status` lines. Leave logger plugins unchanged."""
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            handler.addFilter(_is_shown)
            handler.setFormatter(_TruncatingFormatter(handler.formatter or logging.Formatter()))
