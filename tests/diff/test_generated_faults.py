"""Every fault is caught, once and by its kind; no respelling is; and verdicts follow."""

import os
from random import Random

import pytest
from generator import FAULTS, SPELLINGS, Doc, compatible_faults, damaged, render

import pytest_webbench as wb

SEEDS = range(int(os.environ.get("WEBBENCH_SEEDS", "5")))


def extraction(doc, spellings=()):
    return wb.Extraction(*render(doc, spellings))


def some_spellings(seed):
    random = Random(str(seed))
    return random.sample(SPELLINGS, random.randint(2, 8))


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_respelling_is_no_finding(spelling):
    for seed in SEEDS:
        doc = Doc(seed)
        assert render(doc, [spelling]) != render(doc)
        assert wb.compare(extraction(doc), extraction(doc, [spelling])) == []
        assert wb.compare(extraction(doc, [spelling]), extraction(doc, some_spellings((seed, spelling)))) == []


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_one_finding_of_its_kind(fault):
    for seed in SEEDS:
        extra = 200 if seed == 1 else 0
        for spellings in ((), some_spellings((seed, fault))):
            findings = wb.compare(extraction(Doc(seed, extra)), extraction(damaged(seed, [fault], extra), spellings))
            assert [finding.kind for finding in findings] == [FAULTS[fault][0]], (seed, spellings, findings)


def test_combined_faults_are_each_found():
    for seed in range(20 * len(SEEDS)):
        faults = compatible_faults(Random(seed), 4)
        findings = wb.compare(extraction(Doc(seed)), extraction(damaged(seed, faults), some_spellings(seed)))
        assert sorted(finding.kind for finding in findings) == sorted(FAULTS[name][0] for name in faults), (
            seed,
            faults,
            findings,
        )


def scenarios():
    """Yield a name that starts with the right verdict, the seed, whether there is a reference, and old and new faults."""
    for index, fault in enumerate(FAULTS):
        for seed in range(index, index + max(1, len(SEEDS) // 5)):
            others = [other for other in compatible_faults(Random(seed), 9) if FAULTS[other][1] != FAULTS[fault][1]][:2]
            name = f"{fault.replace(' ', '_')}-{seed}"
            yield f"worse-{name}", seed, True, [], [fault]
            yield f"worse-among_known-{name}", seed, True, others, [*others, fault]
            yield f"worse-with_a_repair-{name}", seed, True, others, [fault]
            yield f"better-{name}", seed, True, [fault], []
            yield f"better-partly-{name}", seed, True, [*others, fault], others
            yield f"equivalent-{name}", seed, True, [fault], [fault]
            yield f"changed-{name}", seed, False, [], [fault]
            yield f"equivalent-alone-{name}", seed, False, [fault], [fault]


def test_verdicts_through_snapshots(project):
    outputs = {}
    for name, seed, has_reference, old_faults, new_faults in scenarios():
        folder = f"cases/{name}"
        spellings = {"blank lines", *some_spellings(name)}
        if "html" not in spellings:  # between two outputs, a comment in Markdown is a change
            spellings.discard("comments")
        text, format = render(damaged(seed, new_faults), spellings)
        outputs |= {
            f"{folder}/source.png": "no witness",
            f"{folder}/snapshot.md": render(damaged(seed, old_faults))[0].encode(),
        }
        outputs[f"out/{name}.{'html' if format == 'html' else 'md'}"] = text.encode()
        if has_reference:
            outputs[f"{folder}/expected.md"] = render(Doc(seed))[0].encode()
    project.write(outputs)
    run = project.run("cases", "-q", "--tb=no", "-rN", "--webbench-items=case", extractor="recorded:out")
    assert len(run.verdicts) == len(list(scenarios()))
    assert {name: verdict for name, verdict in run.verdicts.items() if not name.startswith(verdict)} == {}
    assert {check.partition("::")[0] for check in run.failed} == {
        name for name in run.verdicts if name.startswith(("worse", "changed"))
    }
