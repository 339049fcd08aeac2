"""Sets up an environment, then runs the bundled fixtures (`demo`), the tests (`test`) or the linters (`lint`).

`floors` runs the tests with that marker, with each dependency at the oldest release that pyproject.toml allows.
`libraries` runs those on what LangChain, LlamaIndex and unstructured return.
"""

import re
import subprocess
import sys
import tomllib
import venv
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TASKS = ("demo", "test", "lint", "floors", "libraries")
# The first two are slow to install, and trafilatura needs a newer lxml than we do.
UNTESTED_FLOORS = ("docling", "pymupdf4llm", "trafilatura")
# What the tests marked `floors` import. The whole `test` extra cannot be installed beside the floors.
FLOOR_TEST_TOOLS = ("jsonschema", "markdown-it-py", "openpyxl", "pymupdf", "python-docx", "python-pptx")
# They are large, and bring a pytest plugin that would slow every other test down.
LIBRARIES = (
    "langchain-community",
    "langchain-text-splitters",
    "llama-index-readers-file",
    "pymupdf4llm",
    "pypdf",
    "unstructured",
)


def pinned_floors() -> list[str]:
    """Return `name==floor` for each dependency, and for each requirement of an extra that has a floor."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    if unbounded := [requirement for requirement in project["dependencies"] if ">=" not in requirement]:
        sys.exit(f"pyproject.toml gives no floor for {', '.join(unbounded)}")
    pins = []
    for requirement in chain(project["dependencies"], *project["optional-dependencies"].values()):
        name = re.split(r"[^\w.-]", requirement)[0]
        versions, _, _ = requirement.partition(";")
        if ">=" in versions and name not in UNTESTED_FLOORS:
            pins.append(requirement.replace(">=", "==", 1))
    return pins


def floor_test_files() -> list[str]:
    """Return the files that use the marker. Others may import what the environment lacks, so are not collected."""
    return [str(path) for path in sorted((ROOT / "tests").rglob("test_*.py")) if b"mark.floors" in path.read_bytes()]


def run(folder: str, requirements: list[str], *commands: list[str]) -> int:
    """Install the project and run the commands in an environment, and return the first exit code that is not 0."""
    programs = ROOT / folder / ("Scripts" if sys.platform == "win32" else "bin")
    if not programs.exists():
        venv.create(programs.parent, with_pip=True)
    install = ["python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", *requirements]
    for program, *rest in (install, *commands):
        if code := subprocess.call([programs / program, *rest], cwd=ROOT):
            return code
    return 0


def main(task: str = "", *arguments: str) -> int | str:
    if task == "demo":
        return run(".venv", ["."], ["pytest", "fixtures", "-q", *arguments])
    if task == "test":
        return run(".venv", [".[test]"], ["pytest", "-q", "-n", "auto", "--dist", "worksteal", *arguments])
    if task == "lint":
        linters = [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy", *arguments]]
        return run(".venv", [".[lint]"], *linters)
    if task == "floors":
        tests = ["pytest", "-q", "-m", "floors", *floor_test_files(), *arguments]
        return run(".venv-floors", [".", *pinned_floors(), *FLOOR_TEST_TOOLS], tests)
    if task == "libraries":
        return run(
            ".venv-libraries", [".", *LIBRARIES], ["pytest", "-q", "tests/libraries/test_libraries.py", *arguments]
        )
    return f"usage: python3 dev.py {'|'.join(TASKS)} [ARGUMENT ...]"


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
