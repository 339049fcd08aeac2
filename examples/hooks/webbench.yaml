extractor: strip-signature
thresholds: ["length_ratio>=0.9"]
