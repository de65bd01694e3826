"""Answers as the references do. It reads one JSON string a line, and writes one JSON value a line.

reference.py tokens TOKENIZER_JSON   [id, start, end] of each token, in bytes; needs tokenizers
reference.py vectors                 the text and its vector; needs sentence-transformers

vectors.jsonl is renewed with: jq -c .text vectors.jsonl | python3 reference.py vectors >new && mv new vectors.jsonl
"""

import json
import sys
from collections.abc import Iterable, Iterator
from itertools import accumulate


def tokens(texts: Iterable[str], path: str) -> Iterator[object]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path)
    # The file pads and cuts to 128, which sentence-transformers overrides.
    tokenizer.no_padding()
    tokenizer.enable_truncation(256)
    for text in texts:
        encoding = tokenizer.encode(text)
        offset = list(accumulate((len(c.encode()) for c in text), initial=0))
        yield [[token, offset[start], offset[end]] for token, (start, end) in zip(encoding.ids, encoding.offsets, strict=True)]


def vectors(texts: Iterable[str]) -> Iterator[object]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    for text in texts:
        yield {"text": text, "vector": [round(value, 4) for value in model.encode(text).tolist()]}


lines = (json.loads(line) for line in sys.stdin.buffer)
for answer in tokens(lines, sys.argv[2]) if sys.argv[1] == "tokens" else vectors(lines):
    print(json.dumps(answer, separators=(",", ":")))
