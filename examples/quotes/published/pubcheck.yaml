strip:
  - {files: quotes.jsonl, seal: [/text], url: /url}
