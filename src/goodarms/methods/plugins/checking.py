"""Check a plug-in in a subprocess, since nothing else can terminate a rule that never yields."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def check(path: str | Path) -> list[str]:
    """Check an algorithm file against the plug-in contract of docs/plugins.md.

    The file runs in a subprocess, with its default parameters, on small instances of each question and reward
    model that it declares. This can detect a stopping rule whose error rate exceeds δ, but cannot prove one
    correct. The file's standard output is discarded.

    Parameters
    ----------
    path : str or pathlib.Path
        A Python file that defines ``sample(run)``.

    Returns
    -------
    list of str
        One message per violation found, or an empty list. A file that cannot be loaded, exits or times out is
        reported here, not by an exception.

    Examples
    --------
    >>> import goodarms as ga
    >>> ga.check("missing.py")
    ['cannot read the algorithm file missing.py: No such file or directory']
    """
    with TemporaryDirectory() as directory:
        report_path = Path(directory, "violations.json")
        command = [
            sys.executable,
            "-P",
            "-m",
            "goodarms.methods.plugins.contract",
            str(path),
            str(report_path),
        ]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        status = subprocess.run(command, env=environment, stdout=subprocess.DEVNULL).returncode
        if not report_path.exists():
            return [f"the check terminated with exit status {status}; does {path} exit or crash Python?"]
        return json.loads(report_path.read_text(encoding="utf-8"))
