"""`webbench add`: make a fixture from a saved page or document."""

import argparse
from pathlib import Path

import yaml

from ..cases.model import Case, Source, suffix_of
from ..document import Document
from ..errors import InputError, place
from ..extraction import SUFFIXES
from ..extractors.adapters import ADAPTERS
from ..extractors.extractor import Extractor
from ..inputs.files import file_name, write_folder
from ..inputs.masking import mask
from ..settings.effective import Tree
from ..settings.layers import Layer, Origin
from ..settings.project import find_pyproject
from ..settings.schema import Spec


def run(arguments: argparse.Namespace) -> int:

    here, file = Origin(Path.cwd()), arguments.file.absolute()
    tree = Tree(find_pyproject(here.folder), Layer(here, {}), [arguments.extractor] if arguments.extractor else [], [])
    parent = arguments.to.absolute() if arguments.to else next(iter(tree.at(here.folder).paths), here.path("fixtures"))
    folder = parent / file_name(arguments.name or Path(file.name.removesuffix(".gz")).stem)
    if folder.exists():
        raise InputError(folder, "already exists; choose another --name")
    if suffix_of(file) in ("", ".py"):
        raise InputError(file, "a source needs a suffix that gives its type, and may not be .py")
    settings, source = tree.at(parent), Source.of(file)
    data = source.read()
    spec, origin = next(iter(settings.extractors.values()), (Spec("builtin"), here))
    runner = Extractor(spec, origin.folder, ADAPTERS, isolate=settings.isolate)
    try:
        attempt = runner.run(Case(name=folder.name, source=source, url=arguments.url), "", settings.timeout)
    finally:
        runner.close()
    if not attempt.extraction or Document.of(attempt.extraction).is_empty:
        raise InputError(file, f"no fixture was made: {attempt.error or 'the extractor found nothing in it'}")
    draft = folder / f"expected{SUFFIXES[attempt.extraction.format]}"
    files = {f"source{source.suffix}": data, draft.name: attempt.extraction.content.encode()}
    if arguments.url:
        files["expected.yaml"] = yaml.safe_dump({"url": arguments.url}).encode()
    write_folder(folder, files)
    print(
        f"Made {place(folder)}.\n{place(draft)} is a draft by {mask(spec.spec)}: correct it, since it is what the output will be held to."
    )
    return 0
