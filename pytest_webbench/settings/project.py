"""Finding the project's settings, cheaply enough to do in every pytest run."""

from pathlib import Path


def find_pyproject(*starts: Path) -> Path | None:
    """The nearest pyproject.toml above each start, if it has our table."""
    for start in starts:
        path = next(filter(Path.is_file, (folder / "pyproject.toml" for folder in (start, *start.parents))), None)
        if path and b"tool.webbench" in path.read_bytes():
            return path
    return None
