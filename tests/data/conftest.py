import pytest

from goodarms.data import read_table


@pytest.fixture
def read_content(tmp_path):
    """A function that writes text or bytes to a file, and reads that file as a table."""

    def read_written_file(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return read_written_file
