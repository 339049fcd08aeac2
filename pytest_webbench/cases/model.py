"""A case: one input, and what is known about the right output."""

import os
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ..errors import InputError, WebbenchError, place
from ..extraction import FORMATS, Format
from ..inputs.charsets import as_text
from ..inputs.files import inside, is_gzipped, read_bytes, read_text
from ..inputs.git_leftovers import refuse_conflict_outside_code
from ..inputs.records import excuse_of
from ..settings.page_selectors import SelectorSetting

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
PICTURE_SUFFIXES = frozenset((".png", ".jpg", ".jpeg", ".jfif", ".gif", ".webp", ".bmp"))
# Templates, slide shows, add-ins and files with macros, each with the plain type whose parts it has.
OFFICE_TYPES = {
    **dict.fromkeys((".docx", ".docm", ".dotx", ".dotm"), ".docx"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xltx", ".xltm", ".xlam"), ".xlsx"),
    **dict.fromkeys((".pptx", ".pptm", ".potx", ".potm", ".ppsx", ".ppsm"), ".pptx"),
}
_OLD_OFFICE_SUFFIXES = (".doc", ".xls", ".xlsb", ".ppt", ".pps")
_OPEN_DOCUMENT_SUFFIXES = (".odt", ".ods", ".odp", ".odg")
PAGED_SUFFIXES = frozenset(
    (".pdf", ".tif", ".tiff", ".epub", ".zip", *OFFICE_TYPES, *_OLD_OFFICE_SUFFIXES, *_OPEN_DOCUMENT_SUFFIXES)
)
_BINARY_SUFFIXES = PICTURE_SUFFIXES | PAGED_SUFFIXES
_TEXT_SUFFIXES = frozenset((*HTML_SUFFIXES, *FORMATS, ".csv", ".tsv"))
# How zip, OLE, PDF, gzip, PNG, JPEG, GIF, TIFF and WebP files start.
_BINARY_SIGNATURE = re.compile(
    rb"PK\x03\x04|\xd0\xcf\x11\xe0|%PDF-\d|\x1f\x8b|\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP",
    re.DOTALL,
)
_WIDE_BOMS = (BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)  # that of UTF-32 LE starts with the first
_SNIFFED_BYTES = 8000  # as many as Git searches for a null byte


def suffix_of(path: Path) -> str:
    """Return a file's suffix in lower case, ignoring a final `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_binary(data: bytes, suffix: str) -> bool:
    """Whether a source is not text, by its suffix or else by its bytes."""
    if suffix in _BINARY_SUFFIXES:
        return True
    if suffix in _TEXT_SUFFIXES:  # a page may have a stray null byte
        return bool(_BINARY_SIGNATURE.match(data))
    return looks_binary(data)


def looks_binary(data: bytes) -> bool:
    """Whether bytes start as a binary format does, or have a null byte that is no part of a wide character."""
    if data.startswith(_WIDE_BOMS):
        return False
    return bool(_BINARY_SIGNATURE.match(data)) or b"\0" in data[:_SNIFFED_BYTES]


class Source(Struct, frozen=True):
    """The input of a case. It is read only when the case runs."""

    suffix: str
    read: Callable[[], bytes]
    path: Path | None = None  # of a file that holds exactly these bytes
    original: Callable[[], bytes] | None = None  # what recordings know it by, if `read` mends it
    packed_in: Path | None = None  # a file that holds just these bytes, compressed

    @classmethod
    def of(cls, path: Path, suffix: str | None = None) -> "Source":
        """Return the source that a file holds. `suffix` gives its type, where its name does not."""
        suffix = suffix or suffix_of(path)
        read = partial(_read_source, path, suffix)
        if is_gzipped(path):
            return cls(suffix, read, packed_in=path)
        return cls(suffix, read, path)

    def read_once(self) -> "Source":
        """Return a copy that keeps the bytes once it has read them."""
        original = cache(self.original) if self.original else None
        return replace(self, read=cache(self.read), original=original)

    @property
    def is_html(self) -> bool:
        return self.suffix in HTML_SUFFIXES

    @property
    def is_binary(self) -> bool:
        return self.suffix in _BINARY_SUFFIXES or is_binary(self.read(), self.suffix)

    def text(self) -> str:
        return decode(self.read(), self.suffix)


def _read_source(path: Path, suffix: str) -> bytes:
    """Return a source file's bytes. Refuse text that has an unresolved merge conflict."""
    data = read_bytes(path)
    if not is_binary(data, suffix):
        text = data.removeprefix(BOM_UTF8).decode("latin-1")  # any encoding will do, since the markers are ASCII
        refuse_conflict_outside_code(path, text)
    return data


def decode(data: bytes, suffix: str) -> str:
    """Return a source's bytes as text. Refuse a binary source."""
    if suffix in _BINARY_SUFFIXES:
        raise WebbenchError(f"a {suffix} source is not text; ask for `data` or `path`")
    if is_binary(data, suffix):
        raise WebbenchError("the source holds binary data, not text; ask for `data` or `path`")
    return as_text(data)


class Reference(Struct, frozen=True):
    """The right output. `covers` says what it can be trusted on."""

    format: Format
    read: Callable[[], str]
    covers: Literal["everything", "all but links", "tables"] = "everything"
    path: Path | None = None  # of a file that holds just this

    @classmethod
    def of(cls, path: Path, default: Format | None = None) -> "Reference":
        """Return the reference that a file holds, in the format that its suffix names, or else in `default`."""
        format = FORMATS.get(suffix_of(path), default)
        if format is None:
            raise InputError(path, "a reference must be a .md, .txt or .html file")
        if format == "html":
            return cls(format, lambda: as_text(read_bytes(path)), path=path)
        return cls(format, partial(read_text, path), path=path)


class RuleSpec(Struct, gc=False):
    """A rule as a dataset gives it. Its fields are checked when it is judged."""

    type: str
    fields: dict[str, Any] | str  # or the same as JSON
    id: str | None = None
    path: Path | None = None
    line: int | None = None
    category: str | None = None
    dialect: str | None = None
    xfail: str | None = None
    is_typed: bool = False  # by the user, and so held to the letter; a dataset's rules keep their home tool's leniency

    @classmethod
    def of(
        cls, rule: object, path: Path | None = None, line: int | None = None, *, is_typed: bool = False
    ) -> "RuleSpec":
        """Build a rule from a mapping with a `type` and the rule's fields."""
        if not isinstance(rule, dict) or not isinstance(rule.get("type"), str):
            cause = "a rule must be a mapping with a `type`"
            if path:
                raise InputError(path, cause, line)
            raise WebbenchError(cause)
        spec = cls(rule["type"], rule, path=path, line=line, dialect=rule.get("dialect"), is_typed=is_typed)
        spec.xfail = excuse_of(rule.get("xfail"))
        if rule.get("id") is not None:
            spec.id = str(rule["id"])
        return spec


class TableOptions(Struct, frozen=True):
    """ParseBench's options for its table metrics."""

    trm_unsupported: bool = False
    max_top_title_rows: int = 1
    allow_splitting_ambiguous_merged_tables: bool = False


class Selector(Struct, forbid_unknown_fields=True):
    """How the `selectors` extractor finds one field."""

    name: str
    engine: Literal["selector", "pattern"] = "selector"
    many: bool = False
    selector: str = ""
    value: Literal["text", "html", "attribute"] = "text"
    attribute: str = ""
    pattern: str = ""
    flags: str = ""
    group: int | str | None = None


class SelectorLimits(Struct, rename="camel", forbid_unknown_fields=True, frozen=True):
    """Groundlane's limits for the `selectors` extractor. Further values are dropped; past the others, the case fails."""

    max_fields: int = 50
    max_values_per_field: int = 100
    max_output_chars: int = 10_000


@dataclass(slots=True, kw_only=True)
class Case:
    """One input and all that is expected of its output. Readers fill it in step by step."""

    name: str
    source: Source | None = None
    reference: Reference | None = None
    rules: list[RuleSpec] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    thresholds: list[str] = field(default_factory=list)
    url: str | None = None
    page: int | None = None
    query: str | None = None
    selectors: list[Selector] = field(default_factory=list)
    selector_limits: SelectorLimits = field(default_factory=SelectorLimits)
    content: list[SelectorSetting] | None = None  # in place of the setting of that name
    furniture: list[SelectorSetting] | None = None  # likewise
    table_options: TableOptions | None = None  # set in ParseBench data, where GTRM is always scored
    row: Callable[[], dict[str, Any]] | None = None  # for `column:`
    saved_as: tuple[str, ...] = ()  # other names that recorded outputs go by
    path: Path | None = None  # where its thresholds are written
    line: int | None = None
    home: Path | None = None  # for a case that several files share, the first of them
    is_from_benchmark: bool = False  # from a dataset in a benchmark's format, which has a metric of its own
    rules_are_promises: bool = False  # no snapshot excuses them
    skip: str | None = None
    xfail: str | None = None
    problem: str | None = None  # why this case cannot run; it then scores as a crash does

    def with_source(self, root: Path, *names: str, suffix: str | None = None) -> "Case":
        """Set the source to the first of these files under `root` that exists, and return the case.

        If none exists, set `problem` instead.
        """
        for name in names:
            path = inside(root, name)
            if path and os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
                self.source = Source.of(path, suffix)
                self.problem = None
                return self
        reason = "is missing" if inside(root, names[0]) else "lies outside the dataset's folder"
        self.source = None
        self.problem = f"the source {place(root / names[0])} {reason}"
        return self


class CaseInput(Struct, kw_only=True):
    """What an extractor may know of a case: never the answer."""

    name: str
    tags: list[str]
    suffix: str
    url: str | None
    page: int | None
    query: str | None
    fields: list[str]  # the names of the fields that the case checks
    selectors: list[Selector]
    selector_limits: SelectorLimits


@dataclass(frozen=True)
class Reader:
    """A dataset format. `claims` must be quick: it is asked about every file that pytest walks past."""

    claims: Callable[[Path], bool]
    read: Callable[[Path], Iterable[Case]]
    single: bool = False  # the file is one case, not a dataset of named ones
    is_benchmark: bool = False  # its cases have a metric of their own to compare extractors by
