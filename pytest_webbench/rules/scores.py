"""The metrics that come from rules' outcomes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from ..cases.model import RuleSpec
from ..metrics.aggregate import Ratios, from_ratios, mean
from .base import Outcome, Output, collapse
from .exact.expectations import RequiredText, visible_line
from .exact.hits import ExpectedSource

Scores = dict[str, list[float]]  # by rule type
ScoresByCategory = dict[str | None, Scores]

_CORRECTNESS = (
    "missing_word_percent",
    "missing_sentence_percent",
    "unexpected_word_percent",
    "unexpected_sentence_percent",
    "too_many_word_occurence_percent",
    "too_many_sentence_occurence_percent",
    "bag_of_digit_percent",
    "extra_content",
)
_WANTED_STYLES = ("present_as_strikeout", "is_bold", "is_strikeout", "is_sup", "is_sub")
_UNWANTED_STYLES = ("is_not_bold", "is_not_strikeout", "is_not_sup", "is_not_sub")
_TITLES = ("is_title", "title_hierarchy_percent", "heading_structure")
_LATEX = ("is_latex", "is_not_latex")
_PARSEBENCH_CATEGORIES = ("table", "chart", "text_content", "text_formatting", "layout")

# ParseBench's weights, beside 1 for each of the other parts of a dimension.
_ORDER_WEIGHT = 0.5
_LATEX_WEIGHT = 0.2
_CODE_WEIGHT = 0.2
_STYLING_BETA = 0.5  # of the F-score of wanted and unwanted styles

# Metrics of a single rule type. Over a run, the first are means of the cases' means, and the second count each rule.
_MEANS = {"retrieval_recall": "expected_source", "url_recall": "expected_url", "fragment_recall": "expected_fragment"}
_POOLED = {"required_text_recall": "required_text", "field_accuracy": "field"}

NAMES = (
    *("rule_pass_rate", "content_faithfulness", "semantic_formatting", "chart_pass_rate", "element_pass_rate"),
    *("olmocr_score", "snippet_precision", "snippet_recall", "snippet_f1", "mrr"),
    *_MEANS,
    *_POOLED,
)


def rule_metrics(
    specs: Sequence[RuleSpec], rules: Sequence[object], outcomes: Sequence[Outcome | None], output: Output
) -> tuple[dict[str, float], Ratios]:
    """Return the metrics that one case's rule outcomes give, and the counts of those that a run pools."""
    by_category = _scores_by_category(specs, outcomes)
    scores = _merge(by_category.values())

    metrics = {
        "rule_pass_rate": _mean_of_rules(scores, scores),
        "content_faithfulness": _content_faithfulness(_scores_counting_for(by_category, "text_content")),
        "semantic_formatting": _semantic_formatting(_scores_counting_for(by_category, "text_formatting")),
        "chart_pass_rate": _chart_pass_rate(by_category),
        "element_pass_rate": _mean_of_rules(scores, ["layout"]),
    }
    for name, rule_type in _MEANS.items():
        metrics[name] = _mean_of_rules(scores, [rule_type])
    if "expected_source" in scores:
        metrics["mrr"] = _reciprocal_rank(rules, output)
    if "required_text" in scores:
        metrics["char_f1"] = _char_f1(rules, output)
    applying = {name: score for name, score in metrics.items() if score is not None}

    ratios = _olmocr_ratios(by_category)
    for name, rule_type in _POOLED.items():
        if rule_type in scores:
            ratios[name] = (sum(scores[rule_type]), len(scores[rule_type]))
    ratios |= _snippet_ratios(scores)
    return applying | from_ratios([ratios]), ratios


def _scores_by_category(specs: Sequence[RuleSpec], outcomes: Sequence[Outcome | None]) -> ScoresByCategory:
    by_category: ScoresByCategory = defaultdict(lambda: defaultdict(list))
    for spec, outcome in zip(specs, outcomes, strict=True):
        if outcome is not None:
            rule_type = f"olmocr:{spec.type}" if spec.dialect else spec.type
            by_category[spec.category][rule_type].append(outcome.score)
    return by_category


def _merge(groups: Iterable[Scores]) -> Scores:
    merged: Scores = defaultdict(list)
    for scores in groups:
        for rule_type, values in scores.items():
            merged[rule_type] += values
    return merged


def _scores_counting_for(by_category: ScoresByCategory, category: str) -> Scores:
    """Return the scores that count for one of ParseBench's categories.

    Those are its own and those of rules outside all of ParseBench's categories, for which the type alone decides.
    """
    groups = []
    for name, scores in by_category.items():
        if name == category or name not in _PARSEBENCH_CATEGORIES:
            groups.append(scores)
    return _merge(groups)


def _pool(scores: Scores, rule_types: Iterable[str]) -> list[float]:
    pooled: list[float] = []
    for rule_type in rule_types:
        pooled += scores.get(rule_type, ())
    return pooled


def _mean_of_rules(scores: Scores, rule_types: Iterable[str]) -> float | None:
    """Return the mean in which each rule counts once, or None if there is no rule of these types."""
    pooled = _pool(scores, rule_types)
    if not pooled:
        return None
    return mean(pooled)


def _mean_of_types(scores: Scores, rule_types: Iterable[str]) -> float | None:
    """Return the mean in which each type counts once, however many rules it has."""
    parts = [(_mean_of_rules(scores, [rule_type]), 1) for rule_type in rule_types]
    return _weighted_mean(*parts)


def _weighted_mean(*parts: tuple[float | None, float]) -> float | None:
    """Return the mean of `(score, weight)` pairs. A score that is None is left out along with its weight."""
    total = weights = 0.0
    for score, weight in parts:
        if score is not None:
            total += score * weight
            weights += weight
    if not weights:
        return None
    return total / weights


def _content_faithfulness(scores: Scores) -> float | None:
    return _weighted_mean(
        (_mean_of_types(scores, _CORRECTNESS), 1),
        (_mean_of_rules(scores, ["order"]), _ORDER_WEIGHT),
    )


def _semantic_formatting(scores: Scores) -> float | None:
    return _weighted_mean(
        (_styling(scores), 1),
        (_mean_of_types(scores, _TITLES), 1),
        (_mean_of_types(scores, _LATEX), _LATEX_WEIGHT),
        (_mean_of_rules(scores, ["is_code_block"]), _CODE_WEIGHT),
    )


def _styling(scores: Scores) -> float | None:
    """Return the F-score of the styles that were kept and those that were avoided. A side with no rules is perfect."""
    kept = _mean_of_rules(scores, _WANTED_STYLES)
    avoided = _mean_of_rules(scores, _UNWANTED_STYLES)
    if kept is None and avoided is None:
        return None
    if kept is None:
        kept = 1.0
    if avoided is None:
        avoided = 1.0
    denominator = _STYLING_BETA**2 * avoided + kept
    return (1 + _STYLING_BETA**2) * kept * avoided / (denominator or 1)


def _chart_pass_rate(by_category: ScoresByCategory) -> float | None:
    """Return the mean of the `chart_*` rules, and of any other type that the chart category uses."""
    scores = _scores_counting_for(by_category, "chart")
    in_category = by_category.get("chart", {})
    rule_types = [name for name in scores if name.startswith("chart_") or name in in_category]
    return _mean_of_rules(scores, rule_types)


def _olmocr_ratios(by_category: ScoresByCategory) -> Ratios:
    """Return the summed score and the number of the olmOCR rules in each category."""
    ratios: Ratios = {}
    for category, scores in by_category.items():
        rule_types = [name for name in scores if name.startswith("olmocr:")]
        if pooled := _pool(scores, rule_types):
            ratios[f"olmocr_score/{category}"] = (sum(pooled), len(pooled))
    return ratios


def _snippet_ratios(scores: Scores) -> Ratios:
    """Return the counts behind trafilatura's precision, recall and F1 of wanted and unwanted snippets."""
    wanted = scores.get("snippet_with", [])
    unwanted = scores.get("snippet_without", [])
    if not wanted and not unwanted:
        return {}
    right = sum(wanted)
    leaked = len(unwanted) - sum(unwanted)
    return {
        "snippet_precision": (right, right + leaked),
        "snippet_recall": (right, len(wanted)),
        "snippet_f1": (2 * right, right + leaked + len(wanted)),
    }


def _reciprocal_rank(rules: Sequence[object], output: Output) -> float:
    """Return one over the rank of the first hit that is an expected source, or 0 if none is."""
    best = 0.0
    for rule in rules:
        if isinstance(rule, ExpectedSource) and (rank := rule.rank(output)):
            best = max(best, 1 / rank)
    return best


def _char_f1(rules: Sequence[object], output: Output) -> float:
    """Return the F1 of characters between the required snippets and the stretches of the output most like them."""
    snippets = [collapse(rule.text) for rule in rules if type(rule) is RequiredText]
    if not snippets:
        return 0.0
    shared = total = 0
    for snippet in snippets:
        stretch = _most_similar_stretch(snippet, output.view(visible_line))
        shared += LCSseq.similarity(snippet, stretch)
        total += len(snippet) + len(stretch)
    return 2 * shared / total


def _most_similar_stretch(snippet: str, text: str) -> str:
    if snippet not in text and (best := fuzz.partial_ratio_alignment(snippet, text)):
        return text[best.dest_start : best.dest_end]
    return snippet
