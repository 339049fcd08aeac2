"""Finding the project's settings, cheaply enough to do in every pytest run."""

from pathlib import Path


def find_pyproject(*starts: Path) -> Path | None:
    """Return the pyproject.toml that has `[tool.webbench]`, or None.

    The starts are tried in turn, and only the nearest pyproject.toml above each one counts.
    """
    for start in starts:
        path = _nearest_pyproject(start)
        if path and b"tool.webbench" in path.read_bytes():
            return path
    return None


def _nearest_pyproject(start: Path) -> Path | None:
    for folder in (start, *start.parents):
        path = folder / "pyproject.toml"
        if path.is_file():
            return path
    return None
