"""The usual pipeline: sentence-transformers over every chunk of a page.

Each line of input is {"query": ..., "text": ...}. Each line of output is the best two chunks, as one JSON string.
"""

import json
import sys

from sentence_transformers import SentenceTransformer

CHUNK = 1000


def main() -> None:
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    for line in sys.stdin:
        call = json.loads(line)
        chunks = [call["text"][at : at + CHUNK] for at in range(0, len(call["text"]), CHUNK)]
        cosines = model.encode(chunks, normalize_embeddings=True) @ model.encode(call["query"], normalize_embeddings=True)
        print(json.dumps("".join(chunks[i] for i in sorted(cosines.argsort()[-2:]))), flush=True)


if __name__ == "__main__":
    main()
