"""Finding the case that a user means by a name, a node id or the start of one."""

from collections.abc import Mapping

from ..errors import WebbenchError, nearest
from ..inputs.quoting import count

_MOST_CANDIDATES = 10  # the rest are counted


def whole_matches(wanted: str, names: Mapping[str, str]) -> list[str]:
    """Return the cases with this name or node id, or else those in this folder. `names` are by node id.

    The node id of one of a case's checks, as pytest prints it for a failure, stands for the case.
    """
    named = [nodeid for nodeid, name in names.items() if wanted in (nodeid, name) or wanted.startswith(f"{nodeid}::")]
    return named or [nodeid for nodeid in names if nodeid.startswith(f"{wanted.rstrip('/')}/")]


def start_matches(wanted: str, names: Mapping[str, str]) -> list[str]:
    """Return the cases whose name or node id starts so. A number is not split: `page1` is no start of `page10`."""

    def is_start_of(text: str) -> bool:
        splits_a_number = wanted[-1:].isdigit() and text[len(wanted) : len(wanted) + 1].isdigit()
        return bool(wanted) and text.startswith(wanted) and not splits_a_number

    return [nodeid for nodeid, name in names.items() if is_start_of(nodeid) or is_start_of(name)]


def choose_case(wanted: str, names: Mapping[str, str], *, is_whole: bool = False) -> str:
    """Return the node id of the one case that a name, a node id or a unique start of either stands for.

    `is_whole` says that `wanted` is known to be a whole name, perhaps of a case that `names` lacks.
    """
    matches = whole_matches(wanted, names)
    if not matches and not is_whole:
        matches = start_matches(wanted, names)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise WebbenchError(f"{wanted!r} could be {count(len(matches), 'case')}:\n{_listed(matches)}")
    if not names:
        raise WebbenchError("there are no cases")
    if suggestion := nearest(wanted, [*names.values(), *names]):
        raise WebbenchError(f"there is no case {wanted!r}; did you mean {suggestion!r}?")
    raise WebbenchError(f"there is no case {wanted!r} among these:\n{_listed(list(names))}")


def _listed(nodeids: list[str]) -> str:
    lines = [f"  {nodeid}" for nodeid in nodeids[:_MOST_CANDIDATES]]
    if len(nodeids) > _MOST_CANDIDATES:
        lines.append(f"  … and {len(nodeids) - _MOST_CANDIDATES:,} more")
    return "\n".join(lines)
