import gc
import io
import json
import os
import pkgutil
import socket
import subprocess
import textwrap
from importlib import import_module, metadata
from pathlib import Path
from unittest import mock

import pytest
from helpers import ROOT
from hypothesis import HealthCheck, settings

import pytest_webbench
from pytest_webbench.cli import main

SHARED = Path(os.environ.get("WEBBENCH_TEST_DATA", ROOT.parent / "shared"))

# These need packages of their own, which `dev.py libraries` installs before it names the folder.
collect_ignore = ["libraries"]

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("quick"), derandomize=False, max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# pytester forgets the modules that a run imports. Importing them again is slow, and fatal for compiled ones.
for module in pkgutil.walk_packages(pytest_webbench.__path__, "pytest_webbench."):
    import_module(module.name)
for name in ("yaml", "lap", "numpy.random", "numpy.ma"):
    import_module(name)

# Looking through all of this process's objects for cycles, as often as Python would, takes a tenth of the tests' time.
gc.set_threshold(20_000, 20)
# Each run would read the metadata of every installed package twice, to find these.
PLUGIN_PACKAGES = [package for package in metadata.distributions() if package.entry_points.select(group="pytest11")]
# A run loads one of these only if its arguments have this sign of it.
OTHER_PLUGINS = {"randomly": "randomly", "pytest_cov": "--cov", "hypothesispytest": "--hypothesis", "anyio": "anyio"}


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Where the third-party data is promised, a test on it must not skip."""
    report = yield
    if report.skipped and "shared" in item.fixturenames and os.environ.get("WEBBENCH_NEEDS_TEST_DATA"):
        report.outcome, report.longrepr = "failed", f"a test on third-party data was skipped: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "corpora").is_dir():
        pytest.skip("the third-party corpora are absent; WEBBENCH_TEST_DATA names their folder")
    return SHARED


@pytest.fixture(scope="session")
def corpora(shared):
    return shared / "corpora"


class Run:
    """A finished pytest run, with its JSON summary."""

    def __init__(self, result, summary):
        self.result, self.summary = result, summary
        self.code = result.ret
        self.text = f"{result.stdout.str()}\n{result.stderr.str()}"

    @property
    def metrics(self):
        (extractor,) = self.summary["extractors"].values()
        return extractor["metrics"]

    @property
    def verdicts(self):
        return {case["name"]: case["verdict"] for case in self.summary["cases"]}

    def case(self, name):
        (case,) = [case for case in self.summary["cases"] if case["name"] == name]
        return case

    def checks(self, name):
        return {check["name"]: check for check in self.case(name)["checks"]}

    def having(self, *outcomes):
        cases = self.summary["cases"]
        return {f"{case['name']}::{it['name']}" for case in cases for it in case["checks"] if it["outcome"] in outcomes}

    @property
    def failed(self):
        return self.having("failed", "error")


class Project:
    """A user's project in a scratch folder."""

    def __init__(self, pytester, scratch):
        self.pytester, self.path, self.scratch = pytester, pytester.path, scratch

    def write(self, files):
        for name, content in files.items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, list) and name.endswith(".jsonl"):
                content = "".join(json.dumps(row) + "\n" for row in content)
            elif isinstance(content, dict | list):
                content = json.dumps(content, indent=1)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())

    def run(self, *arguments, extractor=None, own_process=False):
        report = self.scratch / "summary.json"
        report.unlink(missing_ok=True)
        chosen = [f"--webbench-extractor={extractor}"] if extractor else []
        typed = " ".join(map(str, arguments))
        quiet = [f"-pno:{plugin}" for plugin, sign in OTHER_PLUGINS.items() if sign not in typed]
        # A corpus may become the rootdir, and must not be written to.
        cache = [f"-ocache_dir={self.path}/.pytest_cache"] if any(isinstance(it, Path) for it in arguments) else []
        arguments = [*arguments, *chosen, *quiet, *cache, f"--webbench-json={report}"]
        if own_process:
            result = self.pytester.runpytest_subprocess(*arguments, timeout=200)
        else:
            with mock.patch.object(metadata, "distributions", return_value=PLUGIN_PACKAGES):
                result = self.pytester.runpytest_inprocess(*arguments, "--assert=plain")
        return Run(result, json.loads(report.read_bytes()) if report.exists() else None)

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        done = subprocess.run(["git", *identity, *arguments], cwd=self.path, check=True, capture_output=True, text=True)
        return done.stdout.strip()

    def commit(self):
        """Commit everything, in a new repository if there is none, and give the commit."""
        self.git("init", "--initial-branch=main")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message=Change")
        return self.git("rev-parse", "HEAD")

    def files(self):
        skipped = ("__pycache__", ".pytest_cache", ".hypothesis", "stdout", "stderr")
        paths = [path for path in self.path.rglob("*") if path.is_file() and not set(path.parts) & set(skipped)]
        return {path.relative_to(self.path).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def project(pytester, tmp_path):
    return Project(pytester, tmp_path)


@pytest.fixture
def webbench(capsys, monkeypatch):
    """Runs the `webbench` command in this process, and gives its exit code and all that it printed."""

    def call(*arguments, typed=""):
        capsys.readouterr()
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        code = main(arguments)
        return code, "".join(capsys.readouterr())

    return call


@pytest.fixture
def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
