"""What a run ran on, for whoever reads its summary later."""

import platform
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

from ..extractors.adapters import ADAPTERS
from ..extractors.extractor import Extractor
from ..inputs.git import current_commit

_OURS = "pytest-webbench"
_PACKAGES = {"readability": "readability-lxml", "llm-webkit": "llm-web-kit"}  # where it is not the adapter's name


def surroundings(project: Path) -> dict[str, str]:
    """The date has no time of day, so that all processes of a run agree on it."""
    facts = {"date": datetime.now(UTC).date().isoformat()}
    if commit := current_commit(project):
        facts["commit"] = commit
    facts |= {"python": platform.python_version(), "platform": platform.system()}
    return facts | _version_of(_OURS)


def tool_version(extractor: Extractor) -> dict[str, str]:
    """By its package, the version of the tool behind an adapter. Empty for any other extractor."""
    name = extractor.spec.spec
    if name not in ADAPTERS or ADAPTERS[name].package == _OURS or ADAPTERS[name].is_a_service:
        return {}
    return _version_of(_PACKAGES.get(name, name))


def _version_of(package: str) -> dict[str, str]:
    with suppress(metadata.PackageNotFoundError):
        return {package: metadata.version(package)}
    return {}
