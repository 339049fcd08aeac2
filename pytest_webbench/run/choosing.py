"""Finding the case that a user means."""

from collections.abc import Mapping

from ..errors import WebbenchError, nearest
from ..inputs.quoting import count

_MOST_CANDIDATES = 10  # the rest are counted


def choose_case(wanted: str, names: Mapping[str, str]) -> str:
    """Take a name, a node id or a unique start of either, and give the node id. `names` are by node id.

    The node id of one of a case's checks, as pytest prints it for a failure, stands for the case.
    """
    whole, begun = [], []
    for nodeid, name in names.items():
        if wanted in (nodeid, name) or wanted.startswith(f"{nodeid}::") or nodeid.startswith(f"{wanted.rstrip('/')}/"):
            whole.append(nodeid)
        elif nodeid.startswith(wanted) or name.startswith(wanted):
            begun.append(nodeid)
    matches = whole or begun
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
