"""Scores of an output against its reference."""

from .catalog import METRICS, Metric, gtrm_metrics, measure, usual

__all__ = ["METRICS", "Metric", "gtrm_metrics", "measure", "usual"]
