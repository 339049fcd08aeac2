"""Hooks through which plugins and conftest.py files add to pytest-webbench. Each returns a dict by name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from collections.abc import Callable

    from .. import Document, Metric, Reader, Rule


def pytest_webbench_extractors() -> dict[str, str | Callable[..., Any]] | None:
    """Extractors: a spec, which is isolated as usual, or a callable, which runs in pytest's own process."""


def pytest_webbench_metrics() -> dict[str, Metric | Callable[[Document, Document], float | None]] | None:
    """Metrics of an output against its reference. A run's figure is the mean over its cases."""


def pytest_webbench_rules() -> dict[str, type[Rule]] | None:
    """Rule types."""


def pytest_webbench_readers() -> dict[str, Reader] | None:
    """Dataset formats."""
