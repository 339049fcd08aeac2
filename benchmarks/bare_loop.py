"""What a run cannot beat on one core: trafilatura on each of Zyte's pages. bare_loop.py ZYTE [FOLDER FOR THE OUTPUTS]"""

import gzip
import json
import sys
from pathlib import Path

import trafilatura

zyte, *folders = map(Path, sys.argv[1:])
for name, page in json.loads((zyte / "ground-truth.json").read_bytes()).items():
    html = gzip.decompress((zyte / f"html/{name}.html.gz").read_bytes())
    output = trafilatura.extract(html, url=page.get("url"), output_format="markdown")
    for folder in folders:
        folder.mkdir(exist_ok=True)
        (folder / f"{name}.md").write_text(output or "")
