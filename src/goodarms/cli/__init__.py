"""The command line: argument parsing and printing, one module per command.

Import the library with `lazy import`, so that `goodarms --help` does not load NumPy or numba.
"""
