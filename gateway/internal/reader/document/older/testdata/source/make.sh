#!/bin/sh
# Makes the fixtures in the folder above, with LibreOffice.
set -eu
cd "$(dirname "$0")"
convert() { soffice --headless --convert-to "$1" --outdir .. "$2"; }
convert doc lease.fodt
convert rtf lease.fodt
convert xls stock.fods
