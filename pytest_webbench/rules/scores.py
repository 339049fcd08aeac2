"""The metrics that come from rules' outcomes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from ..cases.model import RuleSpec
from ..metrics.aggregate import Ratios, from_ratios, mean
from .base import Outcome, Output, Rule
from .exact.expectations import RequiredText, seen_text
from .exact.hits import ExpectedSource

Scores = dict[str, list[float]]  # by rule type

_CORRECTNESS = (
    *(
        f"{fault}_percent".format(unit)
        for fault in ("missing_{}", "unexpected_{}", "too_many_{}_occurence")
        for unit in ("word", "sentence")
    ),
    "bag_of_digit_percent",
    "extra_content",
)
_STYLES = ("bold", "strikeout", "sup", "sub")
_CATEGORIES = ("table", "chart", "text_content", "text_formatting", "layout")
_MEANS = {"retrieval_recall": "expected_source", "url_recall": "expected_url", "fragment_recall": "expected_fragment"}
_POOLED = {"required_text_recall": "required_text", "field_accuracy": "field"}

NAMES = (
    *("rule_pass_rate", "content_faithfulness", "semantic_formatting", "chart_pass_rate", "element_pass_rate"),
    *("olmocr_score", "snippet_precision", "snippet_recall", "snippet_f1", "mrr"),
    *_MEANS,
    *_POOLED,
)


def _pool(scores: Scores, types: Iterable[str]) -> float | None:
    pooled = [score for name in types for score in scores.get(name, ())]
    return mean(pooled) if pooled else None


def _mean_of_types(scores: Scores, types: Iterable[str]) -> float | None:
    return _weighted(*((_pool(scores, [name]), 1) for name in types))


def _weighted(*parts: tuple[float | None, float]) -> float | None:
    present = [(score, weight) for score, weight in parts if score is not None]
    return sum(score * weight for score, weight in present) / sum(weight for _, weight in present) if present else None


def _styling(scores: Scores) -> float | None:
    found = _pool(scores, ["present_as_strikeout", *(f"is_{style}" for style in _STYLES)])
    avoided = _pool(scores, [f"is_not_{style}" for style in _STYLES])
    if found is None and avoided is None:
        return None
    found, avoided = (1.0 if score is None else score for score in (found, avoided))
    return 1.25 * found * avoided / (0.25 * avoided + found or 1)


def _dimensions(by_category: dict[str | None, Scores]) -> dict[str, float | None]:
    def of(category: str) -> Scores:
        # Outside ParseBench's own categories, a rule's type alone says which dimension it feeds.
        merged: Scores = defaultdict(list)
        for name, scores in by_category.items():
            for kind, values in scores.items() if name == category or name not in _CATEGORIES else ():
                merged[kind] += values
        return merged

    content, formatting = of("text_content"), of("text_formatting")
    charts = {
        kind: it
        for kind, it in of("chart").items()
        if kind.startswith("chart_") or kind in by_category.get("chart", ())
    }
    return {
        "content_faithfulness": _weighted((_mean_of_types(content, _CORRECTNESS), 1), (_pool(content, ["order"]), 0.5)),
        "semantic_formatting": _weighted(
            (_styling(formatting), 1),
            (_mean_of_types(formatting, ("is_title", "title_hierarchy_percent", "heading_structure")), 1),
            (_mean_of_types(formatting, ("is_latex", "is_not_latex")), 0.2),
            (_pool(formatting, ["is_code_block"]), 0.2),
        ),
        "chart_pass_rate": _pool(charts, charts),
    }


def _snippet_ratios(scores: Scores) -> Ratios:
    wanted, unwanted = scores.get("snippet_with", []), scores.get("snippet_without", [])
    if not wanted and not unwanted:
        return {}
    right, leaked = sum(wanted), len(unwanted) - sum(unwanted)
    return {
        "snippet_precision": (right, right + leaked),
        "snippet_recall": (right, len(wanted)),
        "snippet_f1": (2 * right, right + leaked + len(wanted)),
    }


def _char_f1(snippets: list[str], text: str) -> float:
    """Each required snippet against the stretch of the output that is most like it."""
    shared = total = 0
    for snippet in snippets:
        best = None if snippet in text else fuzz.partial_ratio_alignment(snippet, text)
        stretch = text[best.dest_start : best.dest_end] if best else snippet
        shared += LCSseq.similarity(snippet, stretch)
        total += len(snippet) + len(stretch)
    return 2 * shared / total


def rule_metrics(
    specs: Sequence[RuleSpec], rules: Sequence[object], outcomes: Sequence[Outcome | None], output: Output
) -> tuple[dict[str, float], Ratios]:
    by_category: dict[str | None, Scores] = defaultdict(lambda: defaultdict(list))
    ratios: Ratios = {}
    for spec, outcome in zip(specs, outcomes, strict=True):
        if outcome is not None:
            by_category[spec.category][f"olmocr:{spec.type}" if spec.dialect else spec.type].append(outcome.score)
    scores: Scores = defaultdict(list)
    for category, kinds in by_category.items():
        for kind, values in kinds.items():
            scores[kind] += values
        if olmocr := [score for kind, values in kinds.items() if kind.startswith("olmocr:") for score in values]:
            ratios[f"olmocr_score/{category}"] = (sum(olmocr), len(olmocr))
    ratios |= {name: (sum(scores[kind]), len(scores[kind])) for name, kind in _POOLED.items() if kind in scores}
    ratios |= _snippet_ratios(scores)

    metrics = {"rule_pass_rate": _pool(scores, scores), **_dimensions(by_category)}
    metrics |= {name: _pool(scores, [kind]) for name, kind in {"element_pass_rate": "layout", **_MEANS}.items()}
    valid = (
        [rule for rule in rules if isinstance(rule, Rule)]
        if scores.keys() & {"expected_source", "required_text"}
        else []
    )
    if "expected_source" in scores:
        metrics["mrr"] = max(
            (1 / rank for it in valid if isinstance(it, ExpectedSource) and (rank := it.rank(output))), default=0.0
        )
    if "required_text" in scores:
        snippets = [" ".join(rule.text.split()) for rule in valid if type(rule) is RequiredText]
        metrics["char_f1"] = _char_f1(snippets, output.view(seen_text)) if snippets else 0.0
    return {name: score for name, score in metrics.items() if score is not None} | from_ratios([ratios]), ratios
