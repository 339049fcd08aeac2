"""What the last run was asked to do, kept in pytest's cache so that a command need not be told again."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from ..inputs.files import relative_path, write_file
from ..inputs.masking import mask

CACHE_NAME = "webbench"  # of our folder in pytest's cache
USUAL_CACHE = ".pytest_cache"
EXTRACTOR, OPTION, AGAINST = "--webbench-extractor", "--webbench-option", "--webbench-against"

_FILE_NAME = "last-run.json"
_VERSION = 1
# These decide which cases there are, what extracts them and what they are held to. Each takes a value.
_DEFINING_FLAGS = (
    *(EXTRACTOR, OPTION, "--webbench-cases", "--webbench-timeout", "--webbench-snapshot-dir", AGAINST),
    *("-c", "--config-file", "--rootdir", "-o", "--override-ini", "-p"),
)
_CONFIG_FILES = ("pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
_CACHE_DIR = re.compile(r"""^\s*cache_dir\s*=\s*["']?([^"'\n]+?)["']?\s*$""", re.MULTILINE)
_VARIABLE = re.compile(r"[$%]")


class Flag(msgspec.Struct, frozen=True):
    """A flag of pytest's command line, with its value."""

    name: str
    value: str
    is_masked: bool = False  # it held a secret, so it can be shown but not used

    @property
    def words(self) -> list[str]:
        """The flag as arguments of a command line."""
        if self.name.startswith("--"):
            return [f"{self.name}={self.value}"]
        return [self.name, self.value]


class LastRun(msgspec.Struct, frozen=True):
    """The command line of the last run.

    `folder` is where pytest was started. On disk it is relative to the cache, so that a project can be moved.
    """

    folder: str
    paths: list[str]
    flags: list[Flag]
    schema_version: int = _VERSION


def defining_flags(words: Sequence[str]) -> list[Flag]:
    """Return the flags of a pytest command line that decide the cases, their extractor and their baseline."""
    flags = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if word in _DEFINING_FLAGS:
            flags.append(Flag(word, following))
        elif equals and name in _DEFINING_FLAGS:
            flags.append(Flag(name, value))
        elif word[:2] in _DEFINING_FLAGS:  # as in -pplugin
            flags.append(Flag(word[:2], word[2:]))
    return flags


def save(cache: Path, folder: Path, paths: Sequence[str], words: Sequence[str]) -> None:
    """Store a run's paths and defining flags. `cache` is our folder in pytest's, and `words` the command line."""
    run = LastRun(relative_path(folder, cache), list(map(mask, paths)), list(map(_masked, defining_flags(words))))
    write_file(cache / _FILE_NAME, msgspec.json.encode(run))


def load(start: Path) -> LastRun | None:
    """Return the last run of the nearest cache at or above a folder, or None if this release can read none."""
    for cache in caches(start, with_variables=True):
        with suppress(OSError, msgspec.DecodeError):
            run = msgspec.json.decode((cache / _FILE_NAME).read_bytes(), type=LastRun)
            folder = os.path.normpath(cache / run.folder)
            if run.schema_version == _VERSION and Path(folder).is_dir():
                return msgspec.structs.replace(run, folder=folder)
    return None


def folder_in(cache_dir: Path) -> Path:
    """Return where `Cache.mkdir` puts our folder."""
    return Path(os.path.normpath(cache_dir / "d" / CACHE_NAME))


def cache_dir_of(cache: Path) -> Path:
    """Return pytest's cache directory, given our folder in it."""
    return cache.parent.parent


def exists(cache: Path) -> bool:
    """Whether this cache folder exists and can be reached."""
    return os.path.isdir(cache)  # noqa: PTH112 (Path.is_dir raises inside a folder that is closed to this user)


def caches(start: Path, *, with_variables: bool = False) -> Iterator[Path]:
    """Yield where our folder may be, for each possible rootdir up to the one that configures pytest.

    A `cache_dir` with a variable, such as $TOX_ENV_DIR, may mean another folder in each process.
    """
    for folder in (start, *start.parents):
        settings = _pytest_settings(folder)
        yield from _fixed_caches(folder, settings)
        if with_variables:
            yield from (_cache_named(name, folder) for name in _CACHE_DIR.findall(settings))
        if settings:
            return


def all_caches(start: Path) -> list[Path]:
    """Return our folders that exist at or above a folder, also those of the projects around this one."""
    candidates = [
        cache for folder in (start, *start.parents) for cache in _fixed_caches(folder, _pytest_settings(folder))
    ]
    return list(filter(exists, dict.fromkeys(candidates)))


def _masked(flag: Flag) -> Flag:
    """Return the flag with any secret in its value replaced by the secret's name."""
    value = mask(flag.value)
    return Flag(flag.name, value, is_masked=value != flag.value)


def _fixed_caches(folder: Path, settings: str) -> list[Path]:
    """Return where our folder may be for this rootdir, leaving out any `cache_dir` that has a variable."""
    names = [name for name in _CACHE_DIR.findall(settings) if not _VARIABLE.search(name)]
    return [_cache_named(name, folder) for name in (*names, USUAL_CACHE)]


def _cache_named(cache_dir: str, rootdir: Path) -> Path:
    return folder_in(rootdir / Path(os.path.expandvars(cache_dir)).expanduser())


def _pytest_settings(folder: Path) -> str:
    """Return the text of the file that configures pytest in this folder; empty if there is none."""
    for name in _CONFIG_FILES:
        with suppress(OSError):
            text = (folder / name).read_text(encoding="utf-8", errors="replace")
            if re.search(r"^\[(tool[.:])?pytest", text, re.MULTILINE):
                return text
    return ""
