extractor: pipeline:chunks
cases: [{source: "pdfs/{name}.pdf"}]
