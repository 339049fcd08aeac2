"""A presentation: its slides in the order in which they are shown."""

from ..records import (
    NOTES,
    Section,
    SourceBlock,
)
from . import blocks, drawings
from .package import Element, Package, PackagePart, attribute, integer, is_true, outermost


def read(package: Package, page: int | None) -> list[SourceBlock]:
    presentation = package.main_part("presentation")
    slide_size = presentation.root.find("sldSz")
    entries = presentation.root.findall("sldIdLst/sldId")
    sections: list[SourceBlock] = []
    layouts = []
    for number, entry in blocks.selected(entries, page, "slide"):
        slide = package.part(presentation.target_of(entry))
        sections.append(Section(_slide(package, slide, slide_size), page=number))
        layouts += slide.targets("slideLayout")
    return sections + blocks.optional(_backgrounds(package, layouts))


def _slide(package: Package, slide: PackagePart, slide_size: Element | None) -> list[SourceBlock]:
    content = []
    for shape in outermost(slide.root, drawings.SHAPES):
        if _is_off_the_slide(shape, slide_size):
            content += blocks.optional(drawings.read_shape(shape))
        else:
            content += drawings.read_shape(shape)
    for notes in package.related(slide, "notesSlide"):
        content += blocks.optional(drawings.read_shapes(notes.root), NOTES)
    content += drawings.read_attachments(package, slide)
    if is_true(slide.root.get("show", "true")):
        return content
    return blocks.optional(content)


def _is_off_the_slide(shape: Element, slide_size: Element | None) -> bool:
    for transform in shape.xpath("xfrm | spPr/xfrm | grpSpPr/xfrm"):
        for axis, extent in (("x", "cx"), ("y", "cy")):
            start = integer(attribute(transform.find("off"), axis), 0)
            end = start + integer(attribute(transform.find("ext"), extent), 0)
            edge = integer(attribute(slide_size, extent), start)
            if end < 0 or start > edge:
                return True
    return False


def _backgrounds(package: Package, layouts: list[str]) -> list[SourceBlock]:
    """Return the text that layouts and masters put behind the slides, once. Their placeholders hold only prompts."""
    parts = [package.part(name) for name in dict.fromkeys(layouts)]
    masters = []
    for layout in parts:
        masters += layout.targets("slideMaster")
    parts += [package.part(name) for name in dict.fromkeys(masters)]
    content = []
    for part in parts:
        for shape in outermost(part.root, drawings.SHAPES):
            if drawings.placeholder(shape) is None:
                content += drawings.read_shape(shape)
    return content
