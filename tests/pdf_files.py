"""PDFs written operator by operator, for what a PDF library does not let one draw."""

import textwrap
from itertools import zip_longest

import pymupdf

_RESOURCES = (
    "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    "/B<</Subtype/Type1/BaseFont/Helvetica-Bold>>/I<</Subtype/Type1/BaseFont/Helvetica-Oblique>>>>"
    "/Properties<</Off 5 0 R/On 6 0 R>>"
    "/ExtGState<</Clear<</ca 0>>/Half<</ca .5>>>>/XObject<</Picture 7 0 R/Outer 8 0 R/Inner 9 0 R>>>>"
)
PAGE_BOX = "/BBox[0 0 600 800]"
OFF = "/OC 5 0 R"


def show(words, x=60, y=300, size=12, font="F"):
    """Draw a line in the plain font, or in B for bold or I for italic."""
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET "


def block(words, x=60, y=600, width=45, **style):
    """Draw a paragraph, wrapped at so many characters and at its own line ends."""
    lines = [line for part in words.split("\n") for line in textwrap.wrap(part, width, break_on_hyphens=False)]
    leading = 1.2 * style.get("size", 12)
    return "".join(show(line, x, y - leading * index, **style) for index, line in enumerate(lines))


def column(*paragraphs, y=650, **style):
    """Draw paragraphs one below the other, with white space between them."""
    content = ""
    for words in paragraphs:
        content += (drawn := block(words, y=y, **style))
        y -= 14.4 * drawn.count("BT") + 12
    return content


def across(left, right, width=40):
    """Return two paragraphs as they read if their lines are taken for one."""
    rows = zip_longest(textwrap.wrap(left, width), textwrap.wrap(right, width))
    return " ".join(line for row in rows for line in row if line)


def grid(rows, x=60, y=400):
    """Draw a ruled table."""
    content = ""
    for row, cells in enumerate(rows):
        for index, words in enumerate(cells):
            left, bottom = x + 110 * index, y - 22 * row
            content += f"{left} {bottom} 110 22 re S " + show(words, left + 5, bottom + 7) * bool(words)
    return content


def picture(x, y, width, height):
    return f"q {width} 0 0 {height} {x} {y} cm /Picture Do Q "


def pages(*contents):
    """Return a PDF with a page for each of these contents."""
    document = pymupdf.open()
    for content in contents:
        document.insert_pdf(pymupdf.open(stream=drawn_pdf(content)))
    return document.tobytes()


def _stream(entries, content):
    return f"<<{entries}/Length {len(content)}>>\nstream\n{content}\nendstream"


def drawn_pdf(content, outer=("", PAGE_BOX), inner=("", PAGE_BOX), page=""):
    """Return a PDF of one page, of 600 by 800 points.

    It can use the layers /Off and /On, the alphas /Clear and /Half, a grey /Picture, and the forms /Outer and /Inner, each
    given as its content and the entries of its dictionary. `page` has further entries for the page's.
    """
    objects = [
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R 6 0 R]/D<</OFF[5 0 R]>>>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R{_RESOURCES}{page}>>",
        _stream("", content),
        "<</Type/OCG/Name(off)>>",
        "<</Type/OCG/Name(on)>>",
        _stream("/Subtype/Image/Width 1/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8", "x"),
        *(_stream(f"/Subtype/Form{entries}{_RESOURCES}", form) for form, entries in (outer, inner)),
    ]
    body = "%PDF-1.7\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, entry in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{entry}\nendobj\n"
    return f"{body}{table}trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()
