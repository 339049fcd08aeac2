"""When text that only one side has is a repeat."""

import pytest_webbench as wb


def test_code_that_is_repeated_with_a_wide_space_is_a_repeat():
    once = "```\nmake install\n```\n\nSome other text."
    (finding,) = wb.compare(once, once + "\n\n```\nmake\u3000install\n```")
    assert finding.cause == "text repeated"
