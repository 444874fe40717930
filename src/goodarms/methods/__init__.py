"""The algorithms: sampling rules, stopping rules, the registry that names them, and plug-ins."""
