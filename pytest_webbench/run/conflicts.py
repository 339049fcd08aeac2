"""Telling a merge conflict in a reference or a snapshot from one that the page itself shows."""

from pathlib import Path

from ..cases.model import Case
from ..extraction import Extraction
from ..inputs.stand_ins import CONFLICT_SIGN, conflicts_shown, refuse_conflict


def refuse_unquoted_conflict(path: Path, text: str, case: Case, output: Extraction | None) -> None:
    """Markers are content only as far as the case's source or its new output has them too."""
    if CONFLICT_SIGN not in text:
        return
    quoted = conflicts_shown(output.content) if output else 0
    if case.source and not case.source.is_binary:
        quoted = max(quoted, conflicts_shown(case.source.text()))
    refuse_conflict(path, text, quoted=quoted)
