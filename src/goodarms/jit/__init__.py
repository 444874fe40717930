"""Compilation with numba, and building blocks for compiled code. No other package uses numba's internals."""

import time

IMPORT_TIME = time.time()  # every module that defines compiled code is loaded after this
