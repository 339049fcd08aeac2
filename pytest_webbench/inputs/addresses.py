"""Web addresses."""

from urllib.parse import urljoin


def resolve(base: str, address: str) -> str:
    """Return `address` made absolute against `base`, or unchanged if either cannot be parsed."""
    try:
        return urljoin(base, address)
    except ValueError:  # such as an unclosed bracket in the host
        return address
