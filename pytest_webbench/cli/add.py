"""`webbench add`: make a fixture from a saved page or document."""

import argparse
from contextlib import closing
from pathlib import Path

import yaml

from ..cases.folders import home_of_new_fixtures
from ..cases.model import Case, Source, suffix_of
from ..document import Document
from ..errors import InputError, place
from ..extraction import SUFFIXES
from ..extractors.adapters import ADAPTERS
from ..extractors.extractor import Extractor
from ..inputs.files import file_name, write_folder
from ..inputs.masking import mask
from ..settings.effective import EffectiveSettings, SettingsTree
from ..settings.layers import Layer, SettingOrigin
from ..settings.project import find_pyproject
from ..settings.schema import Spec


def run(arguments: argparse.Namespace) -> int:
    """Make a folder with a copy of the file and an extractor's draft of its reference, or make nothing."""
    here = SettingOrigin(Path.cwd())
    file = arguments.file.absolute()
    specs = [arguments.extractor] if arguments.extractor else []
    tree = SettingsTree(find_pyproject(here.folder), Layer(here, {}), specs, [])

    name = arguments.name or Path(file.name.removesuffix(".gz")).stem
    folder = _parent_folder(arguments.to, tree, here) / file_name(name)
    if folder.exists():
        raise InputError(folder, "already exists; choose another --name")
    if suffix_of(file) in ("", ".py"):
        raise InputError(file, "a source needs a suffix that gives its type, and may not be .py")

    settings = tree.at(folder.parent)
    source = Source.of(file)
    data = source.read()
    spec, origin = _first_extractor(settings, here)
    case = Case(name=folder.name, source=source, url=arguments.url)
    with closing(Extractor(spec, origin.folder, ADAPTERS, isolate=settings.isolate)) as extractor:
        attempt = extractor.run(case, nodeid="", timeout=settings.timeout)
    if not attempt.extraction or Document.of(attempt.extraction).is_empty:
        raise InputError(file, f"no fixture was made: {attempt.error or 'the extractor found nothing in it'}")

    draft = folder / f"expected{SUFFIXES[attempt.extraction.format]}"
    files = {f"source{source.suffix}": data, draft.name: attempt.extraction.content.encode()}
    if arguments.url:
        files["expected.yaml"] = yaml.safe_dump({"url": arguments.url}).encode()
    write_folder(folder, files)
    print(f"Made {place(folder)}.")
    print(f"{place(draft)} is a draft by {mask(spec.spec)}: correct it, since it is what the output will be held to.")
    return 0


def _parent_folder(asked_for: Path | None, tree: SettingsTree, here: SettingOrigin) -> Path:
    """Return where the fixture goes: `--to`, else the first of the `paths` setting, else `fixtures`."""
    if asked_for:
        return asked_for.absolute()
    return home_of_new_fixtures(tree.at(here.folder).paths, here.folder)


def _first_extractor(settings: EffectiveSettings, here: SettingOrigin) -> tuple[Spec, SettingOrigin]:
    """Return the extractor that writes the draft: the first of the settings, or `builtin`."""
    if settings.extractors:
        return next(iter(settings.extractors.values()))
    return Spec("builtin"), here
