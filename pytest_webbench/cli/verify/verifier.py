"""From a source and an output to a result, as a run would give for a case without a snapshot or expectations."""

import argparse
from contextlib import suppress
from pathlib import Path

from ... import cycle_collector
from ...cases.model import Case, Source
from ...diff.records.values import has_values
from ...errors import InputError, LimitError, WebbenchError
from ...extraction import Extraction, SourcePages, read_json
from ...extractors.calling import describe
from ...inputs.masking import mask
from ...inputs.quoting import printable
from ...rules import Output
from ...run.assessment import Assessor
from ...run.checklist import Checklist
from ...run.fidelity import ZERO_SCORES, measure_fidelity
from ...run.registry import Registry
from ...run.results import CaseResult, Check, Excerpts, ValueCounts
from ...settings.effective import EffectiveSettings
from ...settings.layers import SettingOrigin, layer_of
from ...settings.schema import DEFAULT
from ...verdict.notes import for_reports
from ...verdict.verification import Verification, verify_with_fields
from ..diff.changes import read_output
from .pairing import SourcePair

_CHECK = "verify"
_SETTINGS = ("content", "furniture", "timeout")  # that the command has a flag for


class Verifier:
    """Verifies pairs. PDF and Office files are read in a worker process, so that a hang or a crash costs one file."""

    def __init__(self, arguments: argparse.Namespace, *, with_excerpts: bool) -> None:
        flags = layer_of(SettingOrigin(Path.cwd()), {key: getattr(arguments, key) for key in _SETTINGS})
        self._settings = EffectiveSettings([], flags, [], [])
        self._url, self._page = arguments.url, arguments.page
        self._with_excerpts = with_excerpts
        self._registry = Registry()

    def close(self) -> None:
        self._registry.converter.close()

    @cycle_collector.paused()
    def result_of(self, pair: SourcePair) -> CaseResult:
        """Return a pair's faults and fidelity. If a file is missing or unreadable, it has an error and scores 0."""
        name = printable(pair.name)
        result = CaseResult(name=name, nodeid=name, extractor=DEFAULT, tags=[], verdict="new")
        assessor = self._assessor(pair.name, pair.source) if pair.source else None
        if assessor:
            result.selector_matches = assessor.selector_matches()
        try:
            if not assessor or not pair.output:
                raise WebbenchError(pair.problem)
            self._verify(result, assessor, _output_of(pair.output, assessor.case))
        except WebbenchError as error:
            _fail(result, assessor, printable(mask(str(error))))
        except Exception as error:  # a fault of ours must not hide the other files
            _fail(result, None, printable(mask(f"pytest-webbench {describe(error)}")))
        return result

    def _assessor(self, name: str, path: Path) -> Assessor:
        case = Case(name=name, source=Source.of(path).read_once(), url=self._url, page=self._page)
        checklist = Checklist.of(case, self._settings, perturb=False)
        return Assessor(case, self._settings, checklist, self._registry, None)

    def _verify(self, result: CaseResult, assessor: Assessor, output: Output) -> None:
        verification = _verification(assessor, output, with_faults=True)
        result.metrics, result.empty = verification.scores, output.is_empty
        notes = [*verification.faults, *verification.absent_values]
        result.findings = list(map(for_reports, notes))
        if verification.record:
            result.values = ValueCounts.of(verification.record)
        check = Check(_CHECK, _CHECK, "passed" if verification.passed else "failed")
        if verification.no_witness:
            result.no_witness = result.no_fidelity = printable(verification.no_witness)
            check.message = f"the source is no witness: {result.no_witness}"
        result.checks = [check]
        if self._with_excerpts and (verification.comparison or verification.record):
            from ...run.excerpts import add_faults, add_record

            result.excerpts = Excerpts()
            if verification.comparison:
                add_faults(result.excerpts, assessor, verification, notes)
            add_record(result.excerpts, output.extraction.fields, notes)


def _output_of(path: Path, case: Case) -> Output:
    """Return the output that a file holds, parsed."""
    file = read_output(path)
    if file.error:
        raise WebbenchError(f"the extraction was recorded as failed: {file.error}")
    extraction = file.extraction
    if file.foreign_data is not None:
        assert case.source
        try:
            extraction = read_json(
                file.foreign_data, source=SourcePages(case.source.read, case.source.suffix, case.page)
            )
        except WebbenchError as error:
            raise InputError(path, str(error).replace("returned", "holds", 1)) from None
    output = Output(extraction)
    try:
        output.document.parse()
    except LimitError as error:
        raise InputError(path, str(error)) from None
    return output


def _verification(assessor: Assessor, output: Output, *, with_faults: bool) -> Verification:
    """Verify an output. A source that is empty or unreadable is an error, unlike one that is no witness by nature."""
    assert assessor.case.source
    if not assessor.case.source.read().strip():
        raise WebbenchError("the source is empty")
    if has_values(output.extraction.fields):
        verification = verify_with_fields(assessor.standard, output.extraction)
    else:
        verification = measure_fidelity(assessor.standard, output.document, with_faults=with_faults)
    if "fidelity" not in verification.scores:
        verification.scores = {}
    if assessor.standard.source.is_unreadable:
        raise WebbenchError(f"the source cannot be read: {verification.no_witness}")
    return verification


def _fail(result: CaseResult, assessor: Assessor | None, error: str) -> None:
    """Give a result its error, and the scores of an empty output. Without those, it counts as 0 in every mean."""
    result.error, result.metrics = error, {}
    result.checks = [Check(_CHECK, _CHECK, "error", 0.0, error)]
    if assessor:
        with suppress(WebbenchError):
            result.metrics = _verification(assessor, Output(Extraction()), with_faults=False).scores
    if not result.metrics:
        result.metrics, result.unscored = dict(ZERO_SCORES), True
