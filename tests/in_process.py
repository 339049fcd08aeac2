"""Running an extractor on one source, in this process."""

from pathlib import Path

import pytest_webbench as wb
from pytest_webbench.extractors.calling import Request, call
from pytest_webbench.extractors.loading import load
from pytest_webbench.settings.schema import Spec


def request_for(data, suffix, page=None, fields=()):
    case = wb.CaseInput(
        name="a",
        tags=[],
        suffix=suffix,
        url=None,
        page=page,
        query=None,
        fields=list(fields),
        selectors=[],
        selector_limits=None,
    )
    return Request(case, data, None)


def attempt(spec, data, suffix, page=None, fields=(), base=Path(), **options):
    function, options = load(Spec(spec, options), base)
    return call(function, options, "markdown", request_for(data, suffix, page, fields))
