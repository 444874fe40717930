import pytest

from goodarms.utils.files import delete_partial_files, write_atomically


def test_write_atomically_keeps_old_contents_after_error(tmp_path):
    (path := tmp_path / "data").write_bytes(b"old")
    with pytest.raises(OSError, match="disk full"), write_atomically(path) as file:
        file.write(b"new")
        raise OSError("disk full")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")


def test_delete_partial_files_keeps_other_files(tmp_path):
    for name in ("notes.partial", f"data.{'a' * 32}.partial"):
        (tmp_path / name).touch()
    delete_partial_files(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.partial"]
