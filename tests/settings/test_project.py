"""Finding the project's pyproject.toml."""

from pytest_webbench.settings.project import find_pyproject


def test_only_the_nearest_file_above_each_start_counts(project):
    project.write({"pyproject.toml": "[tool.webbench]", "other/pyproject.toml": "[tool.ruff]", "a/b/page.html": ""})
    ours = project.path / "pyproject.toml"
    assert find_pyproject(project.path) == find_pyproject(project.path / "a/b") == ours
    assert find_pyproject(project.path / "other") is None
    assert find_pyproject(project.path / "other", project.path / "a") == ours
