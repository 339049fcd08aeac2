"""A conftest.py that collects the cheapest items which pytest allows, 11 for each of 20,000 rows."""

import gc
from pathlib import Path

import pytest

gc.disable()


class Check(pytest.Item):
    def runtest(self) -> None:
        pass


class Row(pytest.Collector):
    def collect(self) -> list[Check]:
        return [Check.from_parent(self, name=f"check-{number}") for number in range(11)]


class Rows(pytest.File):
    def collect(self) -> list[Row]:
        return [Row.from_parent(self, name=f"row-{number}") for number in range(20_000)]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Rows | None:
    if file_path.suffix == ".rows":
        return Rows.from_parent(parent, path=file_path)
    return None


def pytest_collection_finish() -> None:
    gc.freeze()
