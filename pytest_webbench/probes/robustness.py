"""Does an extractor give the same output when a page changes only in ways that no reader would notice?"""

import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Flaky, NoSuchExample

from ..cases.model import Case, Source, decode
from ..document import Document
from ..errors import place
from ..extraction import SUFFIXES, Extraction
from ..extractors.attempt import Attempt
from ..findings import KINDS, Comparison
from ..inputs.files import digest, file_name, write_file
from ..run.checks import Grade, listing
from ..run.data_changes import data_changes
from ..run.judge import Judge
from .perturbations import PERTURBATIONS, RESPELLINGS, VARIANTS

Changes = tuple[tuple[str, int], ...]  # each kind, and which variant of it


def check_robustness(
    judge: Judge, usual: Extraction, extract: Callable[[Case], Attempt], tries: int, scratch: Callable[[], Path]
) -> Grade:
    case, settings = judge.case, judge.settings
    assert case.source
    suffix, original = case.source.suffix, case.source.read().decode(errors="surrogateescape")
    expected, kinds = Document.of(usual), [kind for kind in KINDS if kind not in settings.skip]

    def page(changes: Changes) -> bytes:
        html = original
        for name, variant in changes:
            html = PERTURBATIONS[name](html, variant)
        return html.encode(errors="surrogateescape")

    @cache
    def is_harmless(change: tuple[str, int]) -> bool:
        """Broken markup can make a respelling change the content, and that would be no fault of the extractor."""
        if change[0] not in RESPELLINGS or not judge.page:
            return True
        return not Comparison(judge.page, Document(decode(page((change,)), suffix), "html", is_page=True)).differences

    @cache
    def faults(changes: Changes) -> list[str]:
        data = page(changes)
        attempt = extract(replace(case, source=Source(suffix, lambda: data)))
        if not attempt.extraction:
            return [str(attempt.error)]
        found = Comparison(expected, Document.of(attempt.extraction), kinds=kinds, base_url=case.url or "").findings
        messages = [*map(str, found), *(note.message for note in data_changes(usual, attempt.extraction, set()))]
        return messages if messages and all(map(is_harmless, changes)) else []

    names = [name for name in PERTURBATIONS if name in (settings.perturbations or PERTURBATIONS)]
    changes = _search(names, faults, is_harmless, tries, Random(f"{settings.seed} {case.name}"))
    if changes is None:
        return "passed", 1.0, ""
    if not changes:
        return "failed", 0.0, f"the output differs between two runs on the same page: {listing(faults(changes))}"
    name = file_name(f"{case.name[:40]}-{'-'.join(name for name, _ in changes)}")
    folder = scratch() / f"{digest(original)}-{name}"
    write_file(folder / f"source{suffix}", page(changes))
    write_file(folder / f"expected{SUFFIXES[usual.format]}", usual.content.encode())
    keep = shlex.join(["cp", "-r", place(folder), f"fixtures/{name}"])
    return (
        "failed",
        0.0,
        f"after the change {' + '.join(name for name, _ in changes)}, {listing(faults(changes))}\nTo save this page as a fixture: {keep}",
    )


def _search(
    names: list[str],
    faults: Callable[[Changes], list[str]],
    is_harmless: Callable[[tuple[str, int]], bool],
    tries: int,
    random: Random,
) -> Changes | None:
    """The fewest changes that break the extractor."""
    failing: list[Changes] = []

    def breaks(chosen: Changes) -> bool:
        failing.extend([chosen] if faults(chosen) else [])
        return bool(faults(chosen))

    # The first try has every kind, so that none depends on luck to be drawn.
    if not breaks(tuple(filter(is_harmless, ((name, 0) for name in names)))) and tries > 1:
        variants = st.dictionaries(st.sampled_from(names), st.sampled_from(range(VARIANTS)), min_size=1)
        ordered = variants.map(lambda chosen: tuple((name, chosen[name]) for name in names if name in chosen))
        phases = (hypothesis.Phase.generate, hypothesis.Phase.shrink)
        limits = hypothesis.settings(
            max_examples=tries - 1,
            database=None,
            deadline=None,
            derandomize=False,
            phases=phases,
            verbosity=hypothesis.Verbosity.quiet,
        )
        with suppress(NoSuchExample, Flaky):
            hypothesis.find(ordered, breaks, settings=limits, random=random)
    if not failing:
        return None
    fewest = min(failing, key=len)
    for change in fewest:
        if faults(rest := tuple(it for it in fewest if it != change)):
            fewest = rest
    return fewest
