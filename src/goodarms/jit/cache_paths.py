"""The location of cached kernels. This module does not import numba."""

import os
from pathlib import Path

import platformdirs


def get_kernel_directory(cache_key: str) -> Path:
    """Return the directory that holds a kernel's machine code, in one file per platform and signature."""
    return Path(os.environ.get("GOODARMS_CACHE") or platformdirs.user_cache_dir("goodarms"), cache_key)
