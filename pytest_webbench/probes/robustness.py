"""The robustness check: whether an output stays the same when its page changes in ways that no reader notices."""

import shlex
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample

from ..cases.model import Case, Source, decode
from ..diff import Comparison
from ..document import Document
from ..errors import place
from ..extraction import SUFFIXES, Extraction
from ..extractors.calling import Attempt
from ..inputs.files import digest, file_name, write_file
from ..inputs.quoting import listing
from .perturbations import PERTURBATIONS, RESPELLINGS, VARIANTS

Change = tuple[str, int]  # a kind, and which variant of it
Changes = tuple[Change, ...]

_NAME_IN_FOLDER = 40  # characters of the case's name that go into the name of a saved fixture


class Robustness:
    """Searches for changes to a case's page that alter the extractor's output.

    `page` is the source as it is shown. `compare` says how an output differs from the usual one.
    """

    def __init__(
        self,
        case: Case,
        page: Document | None,
        extract: Callable[[Case], Attempt],
        compare: Callable[[Extraction, Source], list[str]],
    ) -> None:
        assert case.source
        self._case, self._page, self._extract, self._compare = case, page, extract, compare
        self._suffix, self._original = case.source.suffix, case.source.read().decode(errors="surrogateescape")
        self._is_harmless = cache(self._keeps_content)
        self._faults = cache(self._find_faults)

    def _changed_page(self, changes: Changes) -> bytes:
        html = self._original
        for name, variant in changes:
            html = PERTURBATIONS[name](html, variant)
        return html.encode(errors="surrogateescape")

    def _keeps_content(self, change: Change) -> bool:
        """Whether a change leaves the page's own content as it is.

        Broken markup can make a respelling change the content, and that would be no fault of the extractor.
        """
        if change[0] not in RESPELLINGS or not self._page:
            return True
        changed = Document(decode(self._changed_page((change,)), self._suffix), "html", is_page=True)
        return not Comparison(self._page, changed).differences

    def _find_faults(self, changes: Changes) -> list[str]:
        """Extract the changed page, and return the error or the differences that the extractor is to blame for."""
        data = self._changed_page(changes)
        source = Source(self._suffix, lambda: data)
        attempt = self._extract(replace(self._case, source=source))
        if not attempt.extraction:
            return [str(attempt.error)]
        messages = self._compare(attempt.extraction, source)
        if messages and all(map(self._is_harmless, changes)):
            return messages
        return []

    def search(self, wanted: Collection[str], tries: int, random: Random) -> Changes | None:
        """Return the fewest changes that break the extractor, or None. An empty `wanted` allows every kind."""
        names = [name for name in PERTURBATIONS if name in wanted or not wanted]
        failing: list[Changes] = []

        def breaks(changes: Changes) -> bool:
            if self._faults(changes):
                failing.append(changes)
            return bool(self._faults(changes))

        # The first try has every kind, so that none depends on luck to be drawn.
        every_kind = tuple(filter(self._is_harmless, ((name, 0) for name in names)))
        if not breaks(every_kind) and tries > 1:
            _try_random_changes(names, breaks, tries - 1, random)
        if not failing:
            return None
        fewest = min(failing, key=len)
        for change in fewest:
            rest = tuple(other for other in fewest if other != change)
            if self._faults(rest):
                fewest = rest
        return fewest

    def explain(self, changes: Changes, usual: Extraction, scratch: Callable[[], Path]) -> str:
        """Return what these changes do to the output, and save the changed page under `scratch` as a fixture."""
        faults = listing(self._faults(changes))
        if not changes:
            return f"the output differs between two runs on the same page: {faults}"
        kinds = [kind for kind, _ in changes]
        name = file_name("-".join([self._case.name[:_NAME_IN_FOLDER], *kinds]))
        folder = scratch() / f"{digest(self._original)}-{name}"
        write_file(folder / f"source{self._suffix}", self._changed_page(changes))
        write_file(folder / f"expected{SUFFIXES[usual.format]}", usual.content.encode())
        keep = shlex.join(["cp", "-r", place(folder), f"fixtures/{name}"])
        return f"after the change {' + '.join(kinds)}, {faults}\nTo save this page as a fixture: {keep}"


def _try_random_changes(names: list[str], breaks: Callable[[Changes], bool], tries: int, random: Random) -> None:
    """Call `breaks` with random changes until it is true of some, and then with ever fewer of those."""

    def in_order(chosen: dict[str, int]) -> Changes:
        return tuple((name, chosen[name]) for name in names if name in chosen)

    variants = st.dictionaries(st.sampled_from(names), st.sampled_from(range(VARIANTS)), min_size=1)
    limits = hypothesis.settings(
        max_examples=tries,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
        verbosity=hypothesis.Verbosity.quiet,
    )
    with suppress(NoSuchExample, Flaky):
        hypothesis.find(variants.map(in_order), breaks, settings=limits, random=random)
