"""ParseBench's rules, table metrics and layout checks against known results."""

import json

import pytest

import pytest_webbench as wb
from pytest_webbench.cases.model import RuleSpec
from pytest_webbench.rules import RULES, UNSUPPORTED, build


def vectors(shared, name):
    return [json.loads(line) for line in (shared / "vectors/parsebench" / name).read_bytes().splitlines()]


def test_rules(shared):
    wrong = []
    supported = [vector for vector in vectors(shared, "rules.jsonl") if vector["rule"]["type"] not in UNSUPPORTED]
    for vector in supported:
        (got,) = wb.check([vector["rule"]], vector["markdown"])
        if got.passed != vector["passed"] or abs(got.score - vector["score"]) > 1e-4 or not (got.passed or got.message):
            wrong.append((vector["id"], got))
    assert len(supported) > 800
    assert wrong == []


def test_tables(shared):
    names = ["table_record_match", "grits_con", "gtrm"]
    wrong = [
        (vector["id"], got)
        for vector in vectors(shared, "tables.jsonl")
        if (got := wb.score(vector["expected"], vector["actual"], names))
        != pytest.approx({name: vector[name] for name in names}, abs=0.01)
    ]
    assert wrong == []


def test_layout(shared):
    wrong = []
    for vector in vectors(shared, "layout.jsonl"):
        output = wb.Output(wb.Extraction(elements=[wb.Element(**element) for element in vector["elements"]]))
        output.rules = [build(RuleSpec.of(rule), RULES) for rule in vector["rules"]]
        for rule, wanted in zip(output.rules, vector["results"], strict=True):
            outcome, parts = rule.judge(output), rule.ground(output)
            got = {name: outcome and getattr(parts, name) for name in ("localization", "classification", "attribution")}
            if {**got, "passed": outcome and outcome.passed} != wanted:
                wrong.append((vector["id"], rule.canonical_class, got, wanted))
    assert wrong == []
