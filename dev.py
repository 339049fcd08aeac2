"""Sets up .venv, then runs the bundled fixtures (`demo`), the tests (`test`) or the linters (`lint`)."""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BIN = ROOT / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
# Each task's extras, and its commands. Further arguments go to the last command.
TASKS = {
    "demo": ("", [["pytest", "fixtures", "-q"]]),
    "test": ("[test]", [["pytest", "-q", "-n", "auto", "--dist", "worksteal"]]),
    "lint": ("[lint]", [["ruff", "check"], ["ruff", "format", "--check"], ["lint-imports"], ["mypy"]]),
}


def main(task: str = "", *arguments: str) -> int | str:
    if task not in TASKS:
        return f"usage: python3 dev.py {'|'.join(TASKS)} [ARGUMENT ...]"
    extras, commands = TASKS[task]
    if not BIN.exists():
        venv.create(BIN.parent, with_pip=True)
    install = ["python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extras}"]
    for program, *rest in (install, *commands[:-1], [*commands[-1], *arguments]):
        if code := subprocess.call([BIN / program, *rest], cwd=ROOT):
            return code
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
