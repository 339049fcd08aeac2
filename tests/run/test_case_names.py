"""Finding the case that a user means."""

import pytest

from pytest_webbench.errors import WebbenchError
from pytest_webbench.run.case_names import choose_case

FERRY = "a/ferry/source.html"
NAMES = {FERRY: "ferry", "d.jsonl::ferry-2": "ferry-2", "d.jsonl::fog": "fog", "d.jsonl::page10": "page10"}


@pytest.mark.parametrize("wanted", ["ferry", "a/ferry", "a/ferry/", f"{FERRY}::snapshot", "a/f"])
def test_a_name_a_folder_a_check_or_a_start_finds_the_fixture(wanted):
    assert choose_case(wanted, NAMES) == FERRY


@pytest.mark.parametrize("wanted", ["ferry-", "d.jsonl::fe"])
def test_a_unique_start_finds_the_row(wanted):
    assert choose_case(wanted, NAMES) == "d.jsonl::ferry-2"


@pytest.mark.parametrize(
    ("wanted", "is_whole", "message"),
    [
        pytest.param("fe", False, rf"'fe' could be 2 cases:\n  {FERRY}\n  d.jsonl::ferry-2$", id="ambiguous"),
        pytest.param("page1", False, "there is no case 'page1'", id="half a number"),
        pytest.param("fo", True, "there is no case 'fo'", id="known to be whole"),
        pytest.param("", False, "there is no case ''", id="empty"),
        pytest.param("fery", False, "did you mean 'ferry'", id="misspelt"),
    ],
)
def test_refusals(wanted, is_whole, message):
    with pytest.raises(WebbenchError, match=message):
        choose_case(wanted, NAMES, is_whole=is_whole)


def test_only_ten_candidates_are_listed():
    with pytest.raises(WebbenchError, match=r"row-9\n  … and 1 more$"):
        choose_case("row", {f"row-{number}": f"row-{number}" for number in range(11)})
