"""Coverage of an extractor that runs in a worker process."""


def test_pytest_cov_measures_an_isolated_extractor(project):
    project.write({"a/source.md": "Boats sail.", "a/expected.md": "Boats sail."})
    project.write({"mine/__init__.py": "def extract(text):\n    if text:\n        return text\n    return None\n"})
    run = project.run(
        "--cov=mine", "--cov-branch", "--cov-report=term-missing", extractor="mine:extract", own_process=True
    )
    run.result.stdout.re_match_lines([r"mine/__init__.py +4 +1 +2 +1 +67% +4"])
    assert [name for name in project.files() if name.startswith(".coverage")] == [".coverage"]
