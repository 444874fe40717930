"""The installed version. Reading the metadata takes time, so `goodarms` imports this module lazily."""

from importlib.metadata import version

__version__ = version("goodarms")
