"""WebMainBench rows, of every generation. They are indexed at collection and loaded one at a time."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from ...inputs import datafiles
from ...inputs.charsets import labelled_utf8
from ..model import Case, Reader, Reference, Source
from .formats import keys_in

_VALUE = r"""\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)"""
_MARKING_CLASSES = ("mark-selected", "cc-unloaded")
_RUN_MARKS = {"code-inline": "`", "equation-inline": "$"}
_DEEPEST_HEADING = 6  # Markdown has no deeper one, so a deeper level is written as this
_RowLoader = Callable[[], dict[str, Any]]

_OWN_MARKDOWN_KEYS = ("groundtruth_content", "groundtruth_llm_webkit_md", "convert_main_content")
_MARKDOWN_KEYS = (*_OWN_MARKDOWN_KEYS, "content")  # the most trusted first
_IDENTIFYING_KEYS = {
    *_OWN_MARKDOWN_KEYS,
    "groundtruth_content_list",
    "track_id",
    "main_html",
    "llm_webkit_md",
    "marked_type",
}
_COMMON_KEYS = {"id", "content", "content_list"}  # any .json file might have these; they count only in JSON Lines
_EMPTY = (b"", b"null", b'""', b"[]")
_LONGEST_EMPTY = max(map(len, _EMPTY))  # a longer value is not copied to be compared


def _attribute_pattern(name: str, rest: str) -> re.Pattern[str]:
    """Return a pattern for an attribute with this name, followed by `rest`.

    The white space before it is a look-behind, since a pattern that opens with fixed text is found ten times as fast.
    """
    return re.compile(rf"{name}(?<=\s{name}){rest}")


_MARKING_ATTRIBUTES = [
    *(_attribute_pattern(name, _VALUE) for name in ("cc-select", "data-anno-uid", "magic_main_html")),
    _attribute_pattern("style", r"""=(?:"\s*"|'\s*')"""),
]
_MARKING_TAGS = re.compile(
    r"""<(?:/?marked-(?:text|tail|inline)\b[^>]*>|style\b[^>]*\bid=["']?cc-extraStyle.*?</style>)""", re.DOTALL
)
_MARKED_CLASS = _attribute_pattern(
    "class", r"""=(?:(["'])([^"'<>]*(?:mark-selected|cc-unloaded)[^"'<>]*|\s*)\1|mark-selected\b)"""
)


def without_marks(html: str) -> str:
    """Return the page without what the annotation tool added, which would give the answer away to an extractor."""
    html = _MARKING_TAGS.sub("", html)
    for attribute in _MARKING_ATTRIBUTES:
        html = _replace_attributes(attribute, lambda _: "", html)
    return _replace_attributes(_MARKED_CLASS, _own_classes, html)


def _replace_attributes(attribute: re.Pattern[str], replacement: Callable[[re.Match[str]], str], html: str) -> str:
    """Replace each match of an attribute, together with the white space character before it."""
    parts: list[str] = []
    done = 0
    for match in attribute.finditer(html):
        parts += html[done : match.start() - 1], replacement(match)
        done = match.end()
    parts.append(html[done:])
    return "".join(parts)


def _own_classes(attribute: re.Match[str]) -> str:
    """Return a `class` attribute with only the page's own classes in it, or nothing if it has none."""
    names = (attribute[2] or "").split()
    own = [name for name in names if name not in _MARKING_CLASSES]
    if not own:
        return ""
    return f' class="{" ".join(own)}"'


def blocks_as_markdown(blocks: Any) -> str:
    """Return a content list, flat or nested, as Markdown."""
    return "\n\n".join(filter(None, _flatten_blocks(blocks)))


def _flatten_blocks(block: Any) -> Iterator[str]:
    """Yield the Markdown of each block, followed by that of the blocks inside it."""
    if isinstance(block, list):
        for member in block:
            yield from _flatten_blocks(member)
    elif isinstance(block, dict):
        yield _block_markdown(block)
        for key in ("children", "items", "content_list"):
            yield from _flatten_blocks(block.get(key))


def _block_markdown(block: dict[str, Any]) -> str:
    """Return one block as Markdown.

    Its `content` is its text, a list of runs, or a mapping of details. The details may also stand beside it.
    """
    kind = str(block.get("type"))
    content = block.get("content")
    if isinstance(content, list):
        return "".join(map(_run_markdown, content))
    if kind == "list" and isinstance(content, dict):
        return _list_markdown(content)

    details = content if isinstance(content, dict) else block
    text = content if isinstance(content, str) else ""
    for key in ("title_content", "code_content", "math_content", "html"):
        text = details.get(key) or text
    if kind in ("heading", "title"):
        level = min(int(details.get("level") or 1), _DEEPEST_HEADING)
        return f"{'#' * level} {text}"
    if kind == "inline_code" or (kind == "code" and block.get("inline")):
        return f"`{text}`"
    if kind in ("code", "code_block") and not text.startswith("```"):
        language = details.get("language") or ""
        return f"```{language}\n{text}\n```"
    if kind.startswith(("equation", "formula", "math", "latex")) and not text.startswith(("$", "\\(", "\\[")):
        mark = "$" if kind == "equation-inline" else "$$"
        return f"{mark}{text}{mark}"
    return text


def _run_markdown(run: dict[str, Any]) -> str:
    """Return a run of a paragraph as Markdown. It has its type in `t` and its text in `c`."""
    mark = _RUN_MARKS.get(run.get("t", ""), "")
    return f"{mark}{run.get('c', '')}{mark}"


def _list_markdown(content: dict[str, Any]) -> str:
    marker = "1." if content.get("list_attribute") == "ordered" else "-"
    return "\n".join(f"{marker} {item.get('c', '')}" for item in content.get("items", ()))


class _RowIndex(Struct):
    """What collection needs of a row. The large fields stay undecoded."""

    track_id: str | int | None = None
    id: str | int | None = None
    url: str | None = None
    marked_type: str | None = None
    unwanted_reason: Any = None
    meta: dict[str, Any] | None = None
    tags: Any = None
    language: Any = None
    content_type: Any = None
    difficulty: Any = None
    html: Raw = Raw()
    groundtruth_content: Raw = Raw()
    groundtruth_llm_webkit_md: Raw = Raw()
    convert_main_content: Raw = Raw()
    content: Raw = Raw()
    groundtruth_content_list: Raw = Raw()
    content_list: Raw = Raw()
    main_html: Raw = Raw()

    def has(self, name: str) -> bool:
        """Whether this large field is there, and not empty."""
        raw: Raw = getattr(self, name)
        return len(raw) > _LONGEST_EMPTY or bytes(raw) not in _EMPTY


_LARGE_FIELDS = {field.name for field in msgspec.structs.fields(_RowIndex) if field.type is Raw}


def claims(path: Path) -> bool:
    """Whether this is a JSON or JSON Lines file whose rows have `html` and one of WebMainBench's keys."""
    keys = keys_in(path, ".jsonl", ".json")
    if "html" not in keys:
        return False
    if path.suffix == ".json":
        return bool(keys & _IDENTIFYING_KEYS)
    return bool(keys & (_IDENTIFYING_KEYS | _COMMON_KEYS))


@lru_cache(maxsize=1)
def _load_row(path: Path, number: int, offset: int, modified: int) -> dict[str, Any]:
    """Return a row in full. The last one is cached, since a case asks several times; `modified` outdates it."""
    return datafiles.jsonl_row(path, number, offset)


def read(path: Path) -> Iterator[Case]:
    """Yield a case for each row."""
    if path.suffix.lower() == ".jsonl":
        return _read_lines(path)
    return _read_json(path)


def _read_lines(path: Path) -> Iterator[Case]:
    """Yield the cases of a JSON Lines file. Each loads its row only when it runs."""
    modified = path.stat().st_mtime_ns
    for number, offset, index in datafiles.jsonl_rows(path, _RowIndex):
        row = partial(_load_row, path, number, offset, modified)
        yield _case_of(index, row, number, line=number)


def _read_json(path: Path) -> Iterator[Case]:
    """Yield the cases of a JSON file with one row or a list, perhaps under `samples`. All rows stay in memory."""
    file = datafiles.load_json(path)
    rows = file.value
    if isinstance(rows, dict):
        rows = rows.get("samples", [rows])
    for number, row in enumerate(file.convert(rows, list[dict[str, Any]]), 1):
        undecoded = {key: Raw(msgspec.json.encode(row[key])) for key in row.keys() & _LARGE_FIELDS}
        index = file.convert(row | undecoded, _RowIndex)
        yield _case_of(index, partial(dict, row), number, line=None)


def _case_of(index: _RowIndex, row: _RowLoader, number: int, line: int | None) -> Case:
    """Return the case of a row. `number` names it if it has no id."""
    case = Case(name=_case_name(index, number), url=index.url, row=row, line=line, tags=_tags(index))
    case.source = _source(row)
    case.reference = _reference(index, row)
    if index.id:
        case.saved_as = (str(index.id),)
    is_text = bytes(memoryview(index.html)[:1]) == b'"'
    if not is_text:
        case.problem = "the row has no `html` text"
    marked_as = (index.marked_type or "").lower()
    if marked_as in ("unable", "unwanted"):
        case.skip = f"the row is marked {marked_as}"
        if index.unwanted_reason:
            case.skip += f" ({index.unwanted_reason})"
    return case


def _case_name(index: _RowIndex, number: int) -> str:
    for identity in (index.track_id, index.id):
        if identity not in (None, ""):
            return str(identity)
    return f"row-{number}"


def _source(row: _RowLoader) -> Source:
    """Return the row's page, without marks, as UTF-8.

    A row holds text, which often still declares the encoding that the page was served in, so that label is replaced.
    """

    def page() -> str:
        return without_marks(row()["html"])

    return Source(".html", lambda: labelled_utf8(page()).encode(), original=lambda: page().encode())


def _reference(index: _RowIndex, row: _RowLoader) -> Reference | None:
    """Return the most trusted reference that the row has, or None. An empty text counts only if there is no other."""
    if key := next(filter(index.has, _MARKDOWN_KEYS), None):
        return Reference("markdown", lambda: row()[key], "all but links")
    if index.has("groundtruth_content_list"):
        return Reference("markdown", lambda: blocks_as_markdown(row()["groundtruth_content_list"]), "all but links")
    if b"cc-select" in bytes(index.html):
        return Reference("html", partial(_marked_content, row), "all but links")
    if index.has("main_html"):
        return Reference("html", lambda: row()["main_html"], "all but links")
    if index.has("content_list"):
        return Reference("markdown", lambda: blocks_as_markdown(row()["content_list"]), "all but links")
    is_blank = any(bytes(getattr(index, key)) == b'""' for key in _MARKDOWN_KEYS)
    if is_blank:
        return Reference("markdown", lambda: "", "all but links")
    return None


def _marked_content(row: _RowLoader) -> str:
    from .webmainbench_marks import marked_content  # most runs never need lxml

    return marked_content(row()["html"])


def _tags(index: _RowIndex) -> list[str]:
    """Return the row's labels, each once. In `meta`, `{"code": ["inline"]}` gives both `code` and `code_inline`."""
    tags = [index.language, index.content_type, index.difficulty]
    if isinstance(index.tags, list):
        tags += index.tags
    for key, value in (index.meta or {}).items():
        if isinstance(value, dict):
            tags.append(value.get("category"))
        elif isinstance(value, list) and value:
            tags.append(key)
            tags += [f"{key}_{kind}" for kind in value]
        else:
            tags.append(value)
    texts = [tag for tag in tags if tag and isinstance(tag, str)]
    return list(dict.fromkeys(texts))


READER = Reader(claims, read)
