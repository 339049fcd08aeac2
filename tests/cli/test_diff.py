"""`webbench diff` on folders, and its order."""

import pytest
from samples import SHORT_MARKDOWN, SHORT_PAGE

from pytest_webbench.cli import main

KEPT = "# Ferries\n\nThe **night** boat sails at *ten* from the [pier](https://example.org/pier).\n\n"
DOGS = "Dogs and bicycles ride below deck for free.\n"
PLAINER = "# Ferries\n\nThe night boat sails at ten from the pier.\n\n"


@pytest.fixture
def diff(project, capsys):
    def run(*arguments):
        capsys.readouterr()
        code = main(["diff", *(arguments or ("old", "new"))])
        printed = capsys.readouterr()
        return code, (printed.out + printed.err).splitlines()

    return run


def test_respellings_and_suffixes_are_nothing(project, diff):
    project.write({"old/sub/a.v1.md": "**Boats** sail.", "new/sub/a.v1.html": "<p><b>Boats</b>\nsail.</p>"})
    project.write({"old/a.json": '{"x": 1, "y": 2}', "new/a.json": '{"y":2.0,"x":1}', "new/.a.md": "", "new/a.png": ""})
    assert diff() == (0, ["Not compared: 1 file of another type (.png)", "2 files: 2 same"])


def test_the_worst_comes_first_and_the_rest_is_counted(project, diff):
    project.write({f"old/{name}.md": KEPT + DOGS for name in "abcd"})
    project.write({"new/a.md": KEPT.replace("**", "") + DOGS, "new/b.md": PLAINER, "new/c.md": "", "new/e.md": DOGS})
    code, lines = diff()
    titles = [line.partition(":")[0] for line in lines if not line.startswith(" ")]
    assert (code, titles[:5]) == (1, ["d.md", "c.md", "b.md", "a.md", "e.md"])
    start = lines.index("b.md: 4 findings")
    assert lines[start + 1].startswith("  omission: 'Dogs and bicycles ride below deck for free.' is missing")
    assert lines[start + 4].startswith("  … and 1 more: ")
    causes = lines[lines.index("Causes, the worst first:") + 1 :]
    assert causes[:2] == ["  the output is empty: c.md", "  text lost: 26 words in 2 files, above all c.md"]
    assert lines[-1] == "5 files: 1 only in old, 3 changed, 1 only in new"
    assert [line for line in diff("old", "new", "--all")[1] if "more" in line] == []
    code, lines = diff("old/b.md", "new/b.md")
    assert (code, len(lines), lines[0][:9]) == (1, 4, "omission:")


def test_a_name_with_two_suffixes_is_two_outputs(project, diff):
    project.write({"old/a.md": DOGS, "old/a.txt": "Other.", "new/a.md": DOGS})
    assert diff() == (1, ["a.txt: only in old", "2 files: 1 only in old, 1 same"])


def test_data_is_compared(project, diff):
    for side, title, flag in (("old", "Boats", 1), ("new", "Ships", True)):
        project.write({f"{side}/a.md": DOGS, f"{side}/a.json": {"schema_version": 1, "fields": {"title": title}}})
        project.write({f"{side}/b.json": {"pages": [{"scanned": flag}]}})
    code, lines = diff()
    assert (code, lines[-1]) == (1, "3 files: 2 changed, 1 same")
    assert """  fields: the field 'title' changed: "Boats" became "Ships\"""" in lines
    assert "  fields: the field 'pages[0].scanned' changed its type: 1 became true" in lines


def test_recordings(project, diff):
    project.write({"pyproject.toml": "[tool.webbench]\nisolate = false\ncases = [{source = 'in/{name}.txt'}]"})
    project.write({"in/a.txt": "Boats sail at ten.", "in/b.txt": "Crash.", "in/c.txt": "Same."})
    project.write(
        {"ext.py": "def old(text): return text\ndef new(text): return {'B': 'Boats sail.', 'S': text}[text[0]]"}
    )
    for side in ("old", "new"):
        project.run(f"--webbench-record={side}", extractor=f"ext:{side}")
    code, lines = diff()
    assert (code, lines[0], lines[2]) == (1, "in/b.txt: 1 finding", "in/a.txt: 1 finding")
    assert lines[1].startswith("  extract: the extraction fails: the extractor raised KeyError")
    assert lines[-1] == "3 files: 2 changed, 1 same"
    assert diff("new", "new")[0] == 1


@pytest.mark.parametrize(("name", "content"), [("a.md", b"caf\xe9"), ("a.json", b"{"), ("a.webbench.json", b"{}")])
def test_an_unreadable_file_never_passes_and_hides_no_other(project, diff, name, content):
    project.write({f"old/{name}": content, f"new/{name}": content, "old/b.md": KEPT, "new/b.md": PLAINER})
    code, lines = diff()
    assert (code, lines[0].partition(":")[0], lines[-1]) == (2, f"old/{name}", "2 files: 1 unreadable, 1 changed")


@pytest.mark.parametrize(("new", "said"), [("old/a.md", "one of each"), ("new", "has no outputs"), ("x", "not exist")])
def test_bad_input(project, diff, new, said):
    project.write({"old/a.md": DOGS, "new/a.pdf": ""})
    code, (line,) = diff("old", new)
    assert (code, said in line) == (2, True)


def test_two_files(project, webbench):
    project.write(
        {
            "a.md": SHORT_MARKDOWN,
            "b.html": SHORT_PAGE.replace("<nav>Menu</nav>", ""),
            "c.md": SHORT_MARKDOWN.replace("**", ""),
        }
    )
    assert webbench("diff", "a.md", "b.html")[0] == 0
    assert webbench("diff", "a.md", "c.md") == (1, "formatting: bold lost: 'not' (paragraph 1, under 'Title')\n")
    assert webbench("diff", "a.md", "missing.md")[0] == 2


def test_of_causes_with_equal_harm_the_more_widespread_comes_first(project, diff):
    project.write({"old/a.md": "*Night boats* sail.", "old/b.md": "**Boats** sail.", "old/c.md": "**Boats** sail."})
    project.write({"new/a.md": "Night boats sail.", "new/b.md": "Boats sail.", "new/c.md": "Boats sail."})
    _, lines = diff()
    causes = lines[lines.index("Causes, the worst first:") + 1 :][:2]
    assert [line.split()[0] for line in causes] == ["bold", "italic"]


def test_diff_names_the_file_that_is_past_a_limit(project, diff):
    project.write({"fine.md": "Text", "deep.html": "<div>" * 3000 + "Text"})
    code, lines = diff("fine.md", "deep.html")
    assert code == 2
    assert "deep.html: the markup is nested past the limit" in lines[0]
