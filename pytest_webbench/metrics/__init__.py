"""Scores of an output against its reference."""

from .catalog import METRICS, Metric, default_metrics, gtrm_metrics, measure

__all__ = ["METRICS", "Metric", "default_metrics", "gtrm_metrics", "measure"]
