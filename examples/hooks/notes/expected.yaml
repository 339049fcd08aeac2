rules:
  - {type: max_words, limit: 6}
