"""One invoice as a record, as a web page and as a PDF."""

from copy import deepcopy

from pdf_files import column, drawn_pdf, grid, show

from pytest_webbench.diff.records.values import read_path, value_at

INVOICE = {
    "seller": {"name": "Holm Chandlery"},
    "date": "2026-03-03",
    "lines": [
        {"name": "Hemp rope", "quantity": 2, "total": 1250.0},
        {"name": "Pine tar", "quantity": 5, "total": 35.0},
        {"name": "Oak mast", "quantity": 1, "total": 24000.0},
    ],
    "total": 25285.0,
    "paid": False,
}
LINES = [
    ["Item", "Quantity", "Amount"],
    ["Hemp rope", "2", "1,250.00"],
    ["Pine tar", "5", "35.00"],
    ["Oak mast", "1", "24,000.00"],
]
_ENDING = "Total due: $25,285.00", "Please make your payment within 14 days."
_ROWS = "\n".join(f"<tr><td>{'<td>'.join(cells)}" for cells in LINES)
PAGE = f"""<title>Invoice</title>
<meta name="author" content="Holm Chandlery">
<h1>Invoice</h1>
<p>Issued on 3 March 2026.</p>
<table>
{_ROWS}
</table>
<p>{_ENDING[0]}</p>
<p>{_ENDING[1]}</p>"""


def pdf():
    head = show("Invoice", y=720, size=20, font="B") + column("HOLM CHANDLERY", "Issued on 3 March 2026.", y=680)
    return drawn_pdf(head + grid(LINES, y=580) + column(*_ENDING, y=470))


def edited(changes):
    """Return the invoice with other values at these paths."""
    record = deepcopy(INVOICE)
    for name, value in changes.items():
        *parent, last = read_path(name)
        value_at(record, tuple(parent))[last] = value
    return record
