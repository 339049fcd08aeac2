"""The first page's data: each extractor with its one figure, and the sections of the answer with all of their causes."""

from typing import NamedTuple

from msgspec import Struct

from .. import ranking, tables
from ..answer import Answer, answer_of
from ..causes import Family, families_by_cause
from ..leaderboard import tool_version
from ..summary import Cause, Summary


class Headline(NamedTuple):
    """An extractor, the tool behind it, and the figure that stands for it."""

    name: str
    tool: str  # empty if the name says all
    figure: str
    before: str = ""
    remark: str = ""


def measure_of(summary: Summary) -> str:
    """Return the name of the headlines' figures; empty if the run has no score of quality."""
    metric = ranking.headline(summary)
    if not metric or metric == "success_rate":
        return ""
    return ranking.ranked_by(summary) if summary.leaderboard else metric


def headlines(summary: Summary) -> list[Headline]:
    """Return a headline for each extractor, best first."""
    lines = []
    for name, spec in tables.extractor_specs(summary).items():
        tool = f"{spec} {tool_version(summary, name)}".strip()
        lines.append(_headline(summary, name, "" if tool == name else tool))
    return lines


def _headline(summary: Summary, name: str, tool: str) -> Headline:
    metric, group = ranking.headline(summary) or "", summary.extractors[name]
    if not measure_of(summary):
        return Headline(name, tool, "")
    figure = ranking.figure_of(summary, name)
    if summary.leaderboard and figure is None:
        return Headline(name, tool, "", remark="not ranked: it ran on other cases")
    if summary.leaderboard or metric not in group.before:
        return Headline(name, tool, "" if figure is None else tables.figure(metric, figure))
    remark = f"on {group.compared} of {group.cases} cases" if group.compared < group.cases else ""
    before, after = (tables.figure(metric, side.get(metric)) for side in (group.before, group.after))
    return Headline(name, tool, after, before, remark)


class _Family(Struct):
    label: str
    causes: list[Cause]


class Section(Struct):
    """Some of one extractor's causes. The first `shown` families are the answer's, and the others wait for a click."""

    title: str
    extractor: str
    shown: int
    families: list[_Family]


def sections(summary: Summary, answer: Answer) -> list[Section]:
    """Return the answer's sections with the causes that it leaves out, since a review needs every one."""
    whole = {section.title: section.families for section in answer_of(summary, every_cause=True).sections}
    completed = []
    for section in answer.sections:
        shown = {cause.id for cause in _causes_in(section.families)}
        rest = families_by_cause([cause for cause in _causes_in(whole[section.title]) if cause.id not in shown])
        families = [_Family(family.label, family.causes) for family in (*section.families, *rest)]
        completed.append(Section(section.title, section.families[0].extractors[0], len(section.families), families))
    return completed


def _causes_in(families: list[Family]) -> list[Cause]:
    return [cause for family in families for cause in family.causes]
