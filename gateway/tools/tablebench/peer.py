"""Writes the Markdown that PyMuPDF4LLM makes with its layout model, and prints the processor time that a page took.

pip install pymupdf4llm==2.2 pymupdf-layout==2.2
python peer.py OUT_DIR FILE...
"""

import sys
import time
from pathlib import Path

import pymupdf.layout  # importing it turns the model on
import pymupdf4llm


def main() -> None:
    out = Path(sys.argv[1])
    out.mkdir(parents=True, exist_ok=True)
    pages, start = 0, time.process_time()
    for path in map(Path, sys.argv[2:]):
        with pymupdf.open(path) as document:
            pages += len(document)
            (out / f"{path.stem}.md").write_text(pymupdf4llm.to_markdown(document, use_ocr=False))
    print(f"{pages} pages, {(time.process_time() - start) * 1000 / pages:.0f} ms of processor time a page")


if __name__ == "__main__":
    main()
