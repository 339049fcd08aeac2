"""The settings as users write them."""

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

PLACEHOLDER = re.compile(r"\{(\w+)\}")
MOST_TRIES = 20  # each new try is compared with each stored one
MOST_JOBS = 256  # each takes a process and three file descriptors
DEFAULT = "default"  # the name of an extractor that was given none
NAME = re.compile(r"[A-Za-z0-9][\w-]{0,60}", re.ASCII)  # what an extractor may be called


class Spec(Struct, forbid_unknown_fields=True):
    """An extractor as the settings give it: the text that names it, its options, and the format of its output."""

    spec: str
    options: dict[str, Any] = {}
    format: Literal["markdown", "html", "text", "json"] = "markdown"


class Template(Struct, forbid_unknown_fields=True, frozen=True):
    """An entry of `cases`: path templates, such as `pages/{name}.html`, for the files of a flat tree."""

    source: str
    expected: str | None = None
    expectations: str | None = None
    url: str | None = None

    def __post_init__(self) -> None:
        names = set(PLACEHOLDER.findall(self.source))
        if "name" not in names:
            raise ValueError("`source` must hold {name}")
        for path in self.paths:
            if set(PLACEHOLDER.findall(path)) != names:
                raise ValueError(f"{path!r} must hold {{name}}, and the same other placeholders as `source`")
            if ".." in path.partition("{")[2].split("/"):
                raise ValueError(f"{path!r} has `..` after a placeholder")
        if self.expectations and not self.expectations.lower().endswith((".yaml", ".yml", ".json")):
            raise ValueError("`expectations` must end in .yaml, .yml or .json; a reference goes in `expected`")
        if self.url and ("://" not in self.url or not names.issuperset(PLACEHOLDER.findall(self.url))):
            raise ValueError("`url` must be a whole address, with no placeholder that `source` lacks")

    @property
    def paths(self) -> list[str]:
        """The templates that are given, that of the source first."""
        return [path for path in (self.source, self.expected, self.expectations) if path]

    @property
    def folders(self) -> list[str]:
        """The folder that holds all of the sources, then those of the files that go with them."""
        return [path.partition("{")[0].rpartition("/")[0] for path in self.paths]


class CaseMark(Struct, forbid_unknown_fields=True, frozen=True):
    """An entry of `xfail` or `exclude`: a reason, and the name pattern or tag of the cases that it is for."""

    reason: str
    name: str | None = None
    tag: str | None = None

    def __post_init__(self) -> None:
        if not self.name and not self.tag:
            raise ValueError("give a `name` pattern or a `tag`")

    def __str__(self) -> str:
        return " with ".join(f"the {key} {value!r}" for key, value in (("name", self.name), ("tag", self.tag)) if value)

    def covers(self, name: str, tags: Collection[str]) -> bool:
        """Whether a case matches both the name and the tag, as far as those are given."""
        is_named = not self.name or self.name == name or fnmatchcase(name, self.name)
        return is_named and (not self.tag or self.tag in tags)


class _TaggedGate(Struct, forbid_unknown_fields=True):
    """A gate in its long form, as a mapping."""

    expression: str
    tag: str | None = None


class Settings(Struct, forbid_unknown_fields=True):
    """Every setting, with the types that users may write and its default."""

    extractor: str | dict[str, Any] | None = None
    paths: list[str] | str = []
    snapshot_dir: str | None = None
    cases: list[Template] = []
    thresholds: list[str] | str = []
    gates: list[str | _TaggedGate] | str = []
    skip: list[str] | str = []
    mask: list[str] | str = []
    content: list[str] | str = []
    furniture: list[str] | str = []
    xfail: list[CaseMark] | dict[str, str | bool] | bool = []
    exclude: list[CaseMark] | dict[str, str | bool] | bool = []
    strict: bool = False
    score_only: bool = False
    metrics: list[str] | str = []
    items: Literal["auto", "check", "case"] = "auto"
    timeout: Annotated[float, Meta(gt=0, le=1e6)] = 120
    isolate: bool = True
    jobs: Annotated[int, Meta(gt=0, le=MOST_JOBS)] = 1
    perturbations: list[str] | str = []
    tries: Annotated[int, Meta(ge=1, le=MOST_TRIES)] = 1
    seed: int = 0
