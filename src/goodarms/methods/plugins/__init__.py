"""Plug-ins: load an algorithm from a user's file or function, and check it against docs/plugins.md."""
