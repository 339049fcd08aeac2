"""Fixture folders: a source, and beside it what is expected of it."""

from itertools import filterfalse
from pathlib import Path

from ..errors import InputError, nearest
from ..extraction import FORMATS
from ..inputs import datafiles
from .expectations import add_expectations, field_rules
from .model import Case, Reader, Reference, Source, suffix_of

FILE_NAMES = ("source.", "expected.", "snapshot.")

_DATA_SUFFIXES = (".yaml", ".yml", ".json")
_READABLE_SUFFIXES = (*FORMATS, *_DATA_SUFFIXES)
_USUAL_NAMES = ("expected.md", "expected.txt", "expected.html", "expected.yaml", "expected.json")
_LEFT_BY_TOOLS = ("~", ".bak", ".orig", ".rej", ".swp", ".py", ".pyc", ".pyi")
_READABILITY_METADATA = "expected-metadata.json"
_READABILITY_URL = "http://fakehost/test/page.html"  # what Readability's own tests resolve links against
_READABILITY_FIELDS = ("title", "byline", "excerpt", "siteName")  # checked even where the right value is none
# A stem that is less alike than this, from 0 to 1, is not a misspelling but some other file.
_MISSPELT_EXPECTED = 0.75
_MISSPELT_SOURCE = 0.8


def _stem(path: Path) -> str:
    """Return the name up to its first dot, in lower case; empty for code and editors' leftovers, which are ignored."""
    name = path.name.lower()
    if name.endswith(_LEFT_BY_TOOLS):
        return ""
    return name.partition(".")[0]


def is_source(path: Path) -> bool:
    """Whether this is a `source.*` file, in any letter case."""
    return _stem(path) == "source" and "." in path.name and path.is_file()


def _is_expectation(path: Path) -> bool:
    """Whether this is an `expected.*` file. A misspelt name counts too, so that it is reported."""
    stem = _stem(path)
    is_named_so = stem.startswith("expected") or nearest(stem, ["expected"], _MISSPELT_EXPECTED) is not None
    return is_named_so and not path.is_dir()


def is_fixture(folder: Path) -> bool:
    """Whether the folder has a source, and an expectation or a snapshot to hold its output to."""
    files = list(folder.iterdir())
    return any(map(is_source, files)) and any(_is_expectation(file) or _stem(file) == "snapshot" for file in files)


def has_fixtures(folder: Path) -> bool:
    """Whether a folder directly inside this one has a source."""
    return any(map(is_source, folder.glob("*/[sS]*")))


def home_of_new_fixtures(paths: list[Path], here: Path) -> Path:
    """Return the folder to save new fixtures in: the first of `paths` that is not a file, or else `fixtures`."""
    return next(filterfalse(Path.is_file, paths), here / "fixtures")


def _is_expected_or_snapshot(path: Path) -> bool:
    return _stem(path) in ("expected", "snapshot")


def has_lost_its_source(path: Path, *, is_among_cases: bool) -> bool:
    """Whether this is an expectation or a snapshot in what looks like a fixture, but has no source.

    It is true of only the first such file of a folder, so that the fault is reported once.
    """
    if not _is_expected_or_snapshot(path) or suffix_of(path) not in _READABLE_SUFFIXES:
        return False
    files = sorted(path.parent.iterdir())
    if any(map(is_source, files)) or path != next(filter(_is_expected_or_snapshot, files)):
        return False
    stems = set(map(_stem, files)) - {""}
    has_both = {"expected", "snapshot"} <= stems
    has_misspelt_source = any(nearest(stem, ["source"], _MISSPELT_SOURCE) for stem in stems)
    has_only_snapshots = stems == {"snapshot"} and path.suffix in FORMATS
    was_a_fixture = has_both or has_misspelt_source or has_only_snapshots
    return is_among_cases or was_a_fixture or has_fixtures(path.parent.parent)


def _at_most_one(files: list[Path], role: str) -> Path | None:
    """Return the one file that has this role in a fixture, or None. Refuse a second one."""
    if not files:
        return None
    if len(files) > 1:
        raise InputError(files[1], f"the folder already has the {role} {files[0].name}; keep one")
    return files[0]


def read(path: Path) -> list[Case]:
    """Return the one case of the folder that holds this source. Refuse a file that would silently be ignored."""
    files = sorted(path.parent.iterdir())
    if not _at_most_one(list(filter(is_source, files)), "source"):
        raise InputError(path, "the folder has no source.* file")
    case = Case(name=path.parent.name, source=Source.of(path), rules_are_promises=True)
    for file in files:
        if _stem(file) == "snapshot" and not (file.name.startswith("snapshot") and file.suffix.islower()):
            raise InputError(file, "would not be read; a snapshot's name is in lower case")

    references = []
    data_files = []
    for file in filter(_is_expectation, files):
        name = file.name.lower().removesuffix(".gz")
        suffix = suffix_of(file)
        if name == _READABILITY_METADATA:
            _add_readability_metadata(case, file)
        elif name != f"expected{suffix}" or suffix not in _READABLE_SUFFIXES:
            raise InputError(file, f"would not be read; did you mean {nearest(name, _USUAL_NAMES, cutoff=0)!r}?")
        elif suffix in FORMATS:
            references.append(file)
        else:
            data_files.append(file)
    if reference := _at_most_one(references, "reference"):
        case.reference = Reference.of(reference)
    if expectations := _at_most_one(data_files, "expectations"):
        add_expectations(case, expectations)
    return [case]


def _add_readability_metadata(case: Case, path: Path) -> None:
    """Add a `field` rule for each field in the expected-metadata.json of one of Readability's test pages."""
    file = datafiles.load_json(path)
    metadata = file.convert(file.value, dict[str, str | bool | None])
    metadata.pop("readerable", None)  # Readability's opinion of the page, not a field of it
    wanted = {name: value for name, value in metadata.items() if value or name in _READABILITY_FIELDS}
    case.rules += field_rules(wanted, file)
    case.url = _READABILITY_URL
    case.rules_are_promises = False  # these record what Readability did; they are not the user's own word


READER = Reader(is_source, read, single=True)
