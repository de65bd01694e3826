# No BuildKit syntax here: Docker's classic builder must be able to build it.
# compose.yaml pins the images that `make up` builds with.
ARG GO_IMAGE=golang:1.26
ARG BASE_IMAGE=debian:13-slim

FROM ${GO_IMAGE} AS modules
ARG GOPROXY
ENV CGO_ENABLED=0 GOFLAGS="-trimpath -buildvcs=false"
WORKDIR /src
# extra-ca.pem is there only behind a proxy that intercepts TLS.
COPY go.mod go.sum extra-ca.pe[m] ./
RUN SSL_CERT_DIR=/src go mod download

FROM modules AS imports
COPY . .
RUN go list -deps -f '{{if not (and .Module .Module.Main)}}{{.ImportPath}}{{end}}' ./cmd/... >/imports && sort -o /imports /imports

# The dependencies are compiled in a layer that lasts until the list of them changes.
FROM modules AS build
COPY --from=imports /imports /imports
RUN xargs go build </imports
COPY . .
ARG VERSION=dev
RUN go build -ldflags "-s -w -X porthole/internal/base/config.Version=${VERSION}" -o /out/ ./cmd/... \
 && install -d -o 65532 -g 65532 -m 700 /skeleton/data /skeleton/data/models \
 && PORTHOLE_PDF_CACHE_DIR=/pdf-engine /out/porthole pdf-precompile

# The offline web and the MCP client of `make smoke` and `make faults`.
FROM scratch AS fixture
COPY --from=build /out/fixture /fixture
USER 65532:65532
ENTRYPOINT ["/fixture"]

FROM ${BASE_IMAGE}
# Tesseract's names, such as eng,chi_sim, whose packages are tesseract-ocr-eng and tesseract-ocr-chi-sim.
ARG OCR_LANGUAGES=eng
# Debian's packages come over plain http, for which apt reads only the lower-case names.
RUN export http_proxy="${http_proxy:-$HTTPS_PROXY}" no_proxy="${no_proxy:-$NO_PROXY}" \
 && apt-get update -qq && apt-get install -y -qq --no-install-recommends libonnxruntime1.21 tesseract-ocr \
    $(echo "$OCR_LANGUAGES" | tr ',+_' '  -' | sed -E 's/[^ ]+/tesseract-ocr-&/g') \
 && rm -rf /var/lib/apt/lists/* && find / -xdev -type f -perm /6000 -exec chmod a-s {} +
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65532:65532 /skeleton/ /
COPY --from=build /pdf-engine /pdf-engine
COPY --from=build /out/porthole /usr/local/bin/
LABEL org.opencontainers.image.title=Porthole org.opencontainers.image.licenses=Apache-2.0
ENV PATH=/usr/local/bin:/usr/bin HOME=/tmp PORTHOLE_LISTEN=0.0.0.0:8000 PORTHOLE_DATA_DIR=/data PORTHOLE_PDF_CACHE_DIR=/pdf-engine
USER 65532:65532
EXPOSE 8000
ENTRYPOINT ["porthole"]
CMD ["serve"]
