"""Times one tool on one job, in that tool's own interpreter: timed.py TOOL JOB [ARGUMENT ...]. Prints seconds."""

import json
import sys
import time
from collections.abc import Callable
from importlib.util import find_spec, module_from_spec
from pathlib import Path

import inputs

Work = Callable[[], object]
SIX = ["text_edit", "code_edit", "formula_edit", "table_edit", "table_TEDS", "overall"]


def ours(job: str, *arguments: str) -> Work:
    import pytest_webbench as wb

    if job in ("table_TEDS", "gtrm"):
        pair = inputs.tables(*map(int, arguments))
        return lambda: wb.score(*pair, [job])
    action, _, source = job.partition("-")
    if source == "long":
        pairs = [inputs.with_one_change(*map(int, arguments))]
    elif source == "saved":
        pairs = json.loads(Path(*arguments).read_bytes())
    else:
        pairs = inputs.zyte_pairs(Path(*arguments))
    if action == "read":
        from pytest_webbench.diff.flattening import flatten

        return lambda: [flatten(wb.Document(text)).key for pair in pairs for text in pair]
    return lambda: [wb.score(*pair, SIX) if action == "score" else wb.compare(*pair) for pair in pairs]


def apted(job: str, *size: str) -> Work:
    from apted import APTED, Config
    from apted.helpers import Tree
    from lxml import html
    from rapidfuzz.distance import Levenshtein

    class Costs(Config):
        valuecls = float

        def rename(self, a: Tree, b: Tree) -> float:
            return Levenshtein.normalized_distance(a.name[1], b.name[1]) if a.name[0] == b.name[0] else 1.0

    def tree(table: str) -> Tree:
        rows = (Tree(("tr", ""), *(Tree(("td", cell.text)) for cell in row)) for row in html.fromstring(table))
        return Tree(("table", ""), *rows)

    pair = inputs.tables(*map(int, size))
    return lambda: APTED(*map(tree, pair), Costs()).compute_edit_distance()


def docling(job: str, *size: str) -> Work:
    from docling_metrics_table import TableMetric, TableMetricHTMLInputSample
    from docling_metrics_table.docling_metrics_table import TableMetricKind

    metric, (expected, actual) = TableMetric([TableMetricKind.TEDS]), inputs.tables(*map(int, size))
    return lambda: metric.evaluate_sample(TableMetricHTMLInputSample(id="a", html_a=expected, html_b=actual))


def parse_bench(job: str, *size: str) -> Work:
    from parse_bench.evaluation.metrics.parse.table_record_match_metric import TableRecordMatchMetric

    pair = inputs.tables(*map(int, size))  # it pairs tables by GriTS, so this computes both halves of GTRM
    return lambda: TableRecordMatchMetric().compute(*pair)


def webmainbench(job: str, folder: str) -> Work:
    # Its package imports torch and every extractor, which the metrics do not need.
    sys.modules["webmainbench"] = module_from_spec(find_spec("webmainbench"))
    from webmainbench.metrics import MetricCalculator

    calculator, pairs = MetricCalculator({"use_llm": False}), inputs.zyte_pairs(Path(folder))
    return lambda: [calculator.calculate_all(actual, expected) for expected, actual in pairs]


def best_time(work: Work) -> float:
    """The first call pays for imports, and counts only if it is too slow to repeat."""
    times: list[float] = []
    while len(times) < 2 or (sum(times) < 3 and len(times) < 30):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
        if times[0] > 10:
            break
    return min(times)


if __name__ == "__main__":
    tool, *job = sys.argv[1:]
    print(best_time(globals()[tool](*job)))
