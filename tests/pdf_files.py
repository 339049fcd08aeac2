"""PDFs written operator by operator, for what a PDF library does not let one draw."""

_RESOURCES = (
    "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>/Properties<</Off 5 0 R/On 6 0 R>>"
    "/ExtGState<</Clear<</ca 0>>/Half<</ca .5>>>>/XObject<</Picture 7 0 R/Outer 8 0 R/Inner 9 0 R>>>>"
)
PAGE_BOX = "/BBox[0 0 600 800]"
OFF = "/OC 5 0 R"


def show(words, x=60, y=300, size=12):
    return f"BT /F {size} Tf {x} {y} Td ({words}) Tj ET "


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
