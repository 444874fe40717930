"""Test ordering."""


def pytest_collection_modifyitems(items):
    """Start the long workflow tests first, so that no worker is still running one at the end."""
    items.sort(key=lambda item: item.path.parent.name != "workflow")
