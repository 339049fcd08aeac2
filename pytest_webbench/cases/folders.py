"""Fixture folders: a source, and beside it what is expected of it."""

from pathlib import Path

from ..errors import InputError, nearest
from ..extraction import FORMATS
from ..inputs import datafiles
from .expectations import add_expectations, field_rules
from .model import Case, Reader, Reference, Source, suffix_of

FILE_NAMES = ("source.", "expected.", "snapshot.")

_DATA_SUFFIXES = (".yaml", ".yml", ".json")
_LEFT_BY_TOOLS = ("~", ".bak", ".orig", ".rej", ".swp", ".py", ".pyc", ".pyi")
_READABILITY_METADATA = "expected-metadata.json"
_READABILITY_URL = "http://fakehost/test/page.html"


def _stem(path: Path) -> str:
    return "" if path.name.lower().endswith(_LEFT_BY_TOOLS) else path.name.lower().partition(".")[0]


def is_source(path: Path) -> bool:
    return _stem(path) == "source" and "." in path.name and path.is_file()


def _is_expectation(path: Path) -> bool:
    """Near misses count, so that they are reported."""
    stem = _stem(path)
    return (stem.startswith("expected") or bool(nearest(stem, ["expected"], cutoff=0.75))) and not path.is_dir()


def is_fixture(folder: Path) -> bool:
    files = list(folder.iterdir())
    return any(map(is_source, files)) and any(_is_expectation(file) or _stem(file) == "snapshot" for file in files)


def has_fixtures(folder: Path) -> bool:
    return any(map(is_source, folder.glob("*/[sS]*")))


def has_lost_its_source(path: Path, *, is_among_cases: bool) -> bool:
    """An expectation or a snapshot that is alone, in a folder that stands among fixtures."""
    if _stem(path) not in ("expected", "snapshot") or suffix_of(path) not in (*FORMATS, *_DATA_SUFFIXES):
        return False
    files = sorted(path.parent.iterdir())
    if any(map(is_source, files)) or path != next(file for file in files if _stem(file) in ("expected", "snapshot")):
        return False
    stems = set(map(_stem, files))
    was_a_fixture = {"expected", "snapshot"} <= stems or any(nearest(stem, ["source"], cutoff=0.8) for stem in stems)
    was_a_fixture |= stems - {""} == {"snapshot"} and path.suffix in FORMATS
    return is_among_cases or was_a_fixture or has_fixtures(path.parent.parent)


def _only(files: list[Path], what: str) -> Path | None:
    if len(files) > 1:
        raise InputError(files[1], f"the folder already has the {what} {files[0].name}; keep one")
    return files[0] if files else None


def read(path: Path) -> list[Case]:
    files = sorted(path.parent.iterdir())
    if not _only(list(filter(is_source, files)), "source"):
        raise InputError(path, "the folder has no source.* file")
    case = Case(name=path.parent.name, source=Source.of(path), rules_are_promises=True)
    for file in files:
        if _stem(file) == "snapshot" and not (file.name.startswith("snapshot") and file.suffix.islower()):
            raise InputError(file, "would not be read; a snapshot's name is in lower case")
    references, data = list[Path](), list[Path]()
    for file in filter(_is_expectation, files):
        name = file.name.lower().removesuffix(".gz")
        if name == _READABILITY_METADATA:
            _add_readability_metadata(case, file)
        elif name == f"expected{suffix_of(file)}" and suffix_of(file) in (*FORMATS, *_DATA_SUFFIXES):
            (references if suffix_of(file) in FORMATS else data).append(file)
        else:
            names = [f"expected{suffix}" for suffix in (".md", ".txt", ".html", ".yaml", ".json")]
            raise InputError(file, f"would not be read; did you mean {nearest(name, names, cutoff=0)!r}?")
    if reference := _only(references, "reference"):
        case.reference = Reference.of(reference)
    if expectations := _only(data, "expectations"):
        add_expectations(case, expectations)
    return [case]


def _add_readability_metadata(case: Case, path: Path) -> None:
    file = datafiles.load_json(path)
    metadata = file.convert(file.value, dict[str, str | bool | None])
    always = ("title", "byline", "excerpt", "siteName")
    wanted = {name: value for name, value in metadata.items() if name != "readerable" and (value or name in always)}
    case.rules += field_rules(wanted, file)
    case.url = _READABILITY_URL
    case.rules_are_promises = False  # these record what Readability did; they are not the user's own word


READER = Reader(is_source, read, single=True)
