"""The plugin loads no more than a project needs."""

import pytest


def test_without_an_extractor_nothing_is_collected_or_imported(suite):
    heavy = {"lxml", "msgspec", "numpy", "rapidfuzz", "yaml", "hypothesis", "pytest_webbench.settings.effective"}
    suite.write({"test_light.py": f"import sys\ndef test_it(): assert not {heavy} & set(sys.modules)"})
    suite.pytester.runpytest_subprocess("-p", "no:randomly").assert_outcomes(passed=1)


def test_a_plain_run_imports_neither_hypothesis_nor_numpy(suite):
    suite.write({"test_z.py": "import sys\ndef test_it(): assert not {'hypothesis', 'numpy'} & set(sys.modules)"})
    assert suite.run("fixtures/good", "test_z.py", extractor="builtin", own_process=True).code == 0


@pytest.mark.parametrize(
    ("table", "code"), [("strict = true", 0), ('extracter = "builtin"', 4)], ids=["valid", "misspelt"]
)
def test_settings_without_an_extractor_stay_light_but_are_checked(suite, table, code):
    suite.write({"test_light.py": "import sys\ndef test_it(): assert not {'lxml', 'rapidfuzz'} & set(sys.modules)"})
    suite.write({"pyproject.toml": f"[tool.webbench]\n{table}"})
    assert suite.pytester.runpytest_subprocess("-p", "no:randomly").ret == code
