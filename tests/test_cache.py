from dislocate.cache import DiskCache


def test_a_value_is_kept_replaced_and_private(tmp_path):
    cache = DiskCache(tmp_path / "cache")
    assert cache.get("abcd") is None
    cache.put("abcd", b"old")
    cache.put("abcd", b"new")
    assert DiskCache(tmp_path / "cache").get("abcd") == b"new"
    assert [path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")] == [0, 0, 0]


def test_a_folder_that_cannot_be_written_is_a_miss(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file" / "cache")
    cache.put("abcd", b"value")
    assert cache.get("abcd") is None
