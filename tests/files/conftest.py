import pytest


@pytest.fixture
def saved(tmp_path):
    """Return a function that saves text or bytes under a name and gives the path."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return save
