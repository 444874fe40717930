"""The import paths in pickles of formats 1 and 2. `goodarms.study.migrations` reads their state."""

import sys

from goodarms.study import study
from goodarms.study.migrations import verdicts

sys.modules.update({f"{__name__}.study": study, f"{__name__}.verdict": verdicts})
