"""The errors that invalid input causes. Any other exception from this package is a bug."""


class GoodarmsError(ValueError):
    """Base class of the errors that the caller can correct."""


class InvalidArgumentError(GoodarmsError):
    """An argument or option has an invalid type or value, or conflicts with another."""


class DataError(GoodarmsError):
    """A file, table or batch of rewards is unreadable, ambiguous or outside the guarantee."""


class ModelViolationError(DataError):
    """The rewards contradict the reward model."""


class StudyStateError(GoodarmsError):
    """A call is not valid in the study's current state, such as `ask` after the verdict."""


class PluginError(GoodarmsError):
    """A user's algorithm violates the contract in docs/plugins.md."""


class ConfigError(GoodarmsError):
    """A pipeline config is invalid."""
