"""Running a command and measuring it."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

# Only the plugins that a user of ours must have, whatever else is installed here.
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "syrupy", "-p", "webbench"]
WEBBENCH = [sys.executable, "-c", "from pytest_webbench.cli import main; raise SystemExit(main())"]
_ENVIRONMENT = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float  # of the largest process

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def measure(command: Command, folder: Path, codes: tuple[int, ...] = (0, 1)) -> Cost:
    launch = [sys.executable, "-S", Path(__file__).with_name("launch.py"), *command]
    done = subprocess.run(launch, cwd=folder, env=_ENVIRONMENT, check=True, stdout=subprocess.PIPE)
    code, seconds, cpu, kibibytes = map(float, done.stdout.split())
    if code not in codes:
        raise subprocess.CalledProcessError(int(code), command)
    return Cost(seconds, cpu, kibibytes / 1024)


def best_of(tries: int, jobs: Sequence[tuple[Command, Path]], codes: tuple[int, ...] = (0,)) -> list[Cost]:
    """The jobs take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[measure(*job, codes) for job in jobs] for _ in range(tries)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


def timed(python: str | Path, tool: str, job: Command) -> float:
    """Seconds, from timed.py in that interpreter."""
    command = [python, Path(__file__).with_name("timed.py"), tool, *job]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True)
    return float(done.stdout.split()[-1])


def report(work: str, ours: str, peer: str = "", ratio: float | None = None) -> None:
    print(
        f"| {work} | {ours} | {peer} | {'' if ratio is None else f'{ratio:.3g}x' if ratio < 100 else f'{ratio:.0f}x'} |",
        flush=True,
    )
