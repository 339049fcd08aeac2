"""The JSON summary."""

import json

import pytest
from helpers import ROOT

from pytest_webbench.errors import InputError
from pytest_webbench.reports.summary import json_schema, read_summary


def test_the_published_schema_is_current():
    assert json.loads((ROOT / "docs/summary.schema.json").read_bytes()) == json_schema()


def test_a_later_version_is_refused(tmp_path):
    (tmp_path / "r.json").write_text('{"schema_version": 2, "ok": true}')
    with pytest.raises(InputError, match="is not a summary that this release"):
        read_summary(tmp_path / "r.json")
