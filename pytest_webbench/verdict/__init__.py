"""The one place that weighs what changed between a snapshot and an output, and decides."""
