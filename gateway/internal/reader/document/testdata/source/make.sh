#!/bin/sh
# Makes the fixtures in the folder above, with LibreOffice (Math too) and pdfLaTeX.
set -eu
cd "$(dirname "$0")"
convert() { soffice --headless --convert-to "$1" --outdir .. "$2"; }
convert 'pdf:writer_pdf_Export:{"EncryptFile":{"type":"boolean","value":"true"},"DocumentOpenPassword":{"type":"string","value":"tide"}}' report.fodt
mv ../report.pdf ../locked.pdf
convert docx report.fodt
convert odt report.fodt
convert xlsx book.fods
convert ods book.fods
convert pptx talk.fodp
convert odp talk.fodp
for pair in docx:fodt odt:fodt pptx:fodp odp:fodp xlsx:fods ods:fods; do
	find . \( -name "marks.${pair#*:}" -o -name "form.${pair#*:}" \) -exec soffice --headless --convert-to "${pair%:*}" --outdir ../facts {} +
done
pdflatex -interaction=batchmode paper.tex
mv paper.pdf ..
rm paper.aux paper.log
