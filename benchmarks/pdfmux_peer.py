"""Installs pdfmux from PyPI, runs its `verify` command, and reads the flags in its report."""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from processes import Command

VERSION = "1.8.7"
ENVIRONMENT = Path(__file__).absolute().parent.parent / f".venv-pdfmux-{VERSION}"


def command(sources: Path, outputs: Path, report: Path) -> Command:
    """Return the command that checks each NAME.pdf against NAME.md. Install pdfmux if need be."""
    if not (ENVIRONMENT / "complete").exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        subprocess.run([ENVIRONMENT / "bin/python", "-m", "pip", "install", "-q", f"pdfmux=={VERSION}"], check=True)
        (ENVIRONMENT / "complete").touch()
    return [ENVIRONMENT / "bin/pdfmux", "verify", "--source", sources, "--extracted", outputs, "--output", report]


def flags(source: Path, outputs: Sequence[str], cache: Path) -> list[set[str]]:
    """Return what pdfmux objects to in each output of a PDF. Its reports are kept in the folder `cache`."""
    prefix = VERSION.encode() + source.read_bytes()
    names = [hashlib.sha256(prefix + output.encode()).hexdigest() for output in outputs]
    missing = {name: text for name, text in zip(names, outputs, strict=True) if not (cache / f"{name}.json").exists()}
    if missing:
        cache.mkdir(parents=True, exist_ok=True)
        for document in _reports(source, missing):
            (cache / document["source"]).with_suffix(".json").write_text(json.dumps(document))
    return [_flags_in(json.loads((cache / f"{name}.json").read_bytes())) for name in names]


def _reports(source: Path, outputs: dict[str, str]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        sources, texts, report = (Path(scratch, name) for name in ("sources", "outputs", "report.json"))
        sources.mkdir()
        texts.mkdir()
        for name, output in outputs.items():
            (sources / f"{name}.pdf").write_bytes(source.read_bytes())
            (texts / f"{name}.md").write_text(output)
        subprocess.run(command(sources, texts, report), check=True, stdout=subprocess.DEVNULL)
        return json.loads(report.read_bytes())["documents"]


def _flags_in(document: dict[str, Any]) -> set[str]:
    """Return a report's flags, failed checks and verdicts other than a pass."""
    found = {document["verdict"]} - {"PASS"}
    for page in document["pages"]:
        failed_checks = [check for check in ("table_integrity", "heading_integrity") if not page[check]]
        on_page = {*page["flags"], *failed_checks, page["verdict"]} - {"pass"}
        found |= {f"page {page['page']}: {flag}" for flag in on_page}
    return found
