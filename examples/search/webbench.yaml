extractor:
  stemmed: index:search
  exact: {spec: "index:search", options: {tokenizer: unicode61}}
score_only: true
gates: ["retrieval_recall>=0.5", "latency_p95_ms<=200"]
