"""Findings and verdicts on pages, spellings and cases that others have made."""

import json
import re
import subprocess
import sys
from collections import Counter
from random import Random

import cmarkgfm
import markdownify
import mdformat
from cmarkgfm.cmark import Options

import pytest_webbench as wb

# For each cause, the number of findings and of their words.
PINNED = {
    "text lost": (78, 16868),
    "text added": (205, 6815),
    "text repeated": (24, 200),
    "repeat removed": (9, 55),
    "words split": (15, 16),
    "text changed": (2, 4),
}


def rendered(markdown):
    return cmarkgfm.github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)


def articles(corpora, name):
    data = json.loads((corpora / "zyte" / name).read_bytes())
    return {key: row["articleBody"] or "" for key, row in data.get("output", data).items()}


def test_other_tools_spellings_are_no_findings(corpora):
    rewrapped_alike = 0
    for path in sorted(corpora.glob("readability/test-pages/*/expected.html")):
        markdown = markdownify.markdownify(path.read_text())
        assert wb.compare(markdown, wb.Extraction(rendered(markdown), "html")) == [], path
        rewrapped = mdformat.text(markdown, options={"wrap": 60}, extensions={"gfm"})
        if findings := wb.compare(markdown, rewrapped):  # mdformat has damaged it, as cmark-gfm must confirm
            images = [re.findall("<img[^>]*>", " ".join(rendered(side).split())) for side in (markdown, rewrapped)]
            assert images[0] != images[1], (path, findings)
        else:
            rewrapped_alike += 1
    assert rewrapped_alike >= 29


def test_findings_on_a_real_extractors_outputs(corpora):
    references, outputs = articles(corpora, "ground-truth.json"), articles(corpora, "output/readability.json")
    findings, words = Counter(), Counter()
    for key, reference in references.items():
        for finding in wb.compare(wb.Extraction(reference, "text"), wb.Extraction(outputs[key], "text")):
            findings[finding.cause] += 1
            words[finding.cause] += finding.words
    assert {cause: (number, words[cause]) for cause, number in findings.items()} == PINNED


def test_a_fault_is_found_among_real_differences(project, corpora):
    """The snapshot is one extractor's output. The new one is the reference, which repairs it, but for one fault."""
    references, snapshots = articles(corpora, "ground-truth.json"), articles(corpora, "output/readability.json")
    faults = [
        lambda sentence: "",
        lambda sentence: f"{sentence} {sentence}",
        lambda sentence: sentence.replace(" ", " not ", 1),
        lambda sentence: sentence[:-2] + ".",
        lambda sentence: "{1} {0} {2}".format(*sentence.split(" ", 2)),
    ]
    random, wanted = Random(0), {}
    for key, reference in list(references.items())[:90]:
        sentences = re.findall(r"(?<=\. )[A-Z][a-z]+ [a-z ,]{30,}\.", reference)
        shared = [
            sentence for sentence in sentences if reference.count(sentence) == snapshots[key].count(sentence) == 1
        ]
        if shared:
            sentence = random.choice(shared)
            output = reference.replace(sentence, random.choice(faults)(sentence))
            files = {"source.png": "-", "expected.txt": reference, "snapshot.txt": snapshots[key]}
            project.write({f"cases/{key}/{name}": text.encode() for name, text in files.items()})
            project.write({f"out/{key}.txt": output.encode()})
            wanted[key] = "worse"
    assert len(wanted) > 40
    assert project.run("cases", "--webbench-items=case", "--tb=no", extractor="recorded:out").verdicts == wanted


def test_hard_verdicts(shared):
    command = [sys.executable, shared / "tools/try-verdicts", shared / "verdicts/differences.jsonl"]
    assert subprocess.run(command, capture_output=True, text=True, check=False).stdout == "45 of 45 right\n"
