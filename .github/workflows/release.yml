name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version-file: gateway/go.mod
          cache: false
      # The PDF engine is compiled ahead for the processor, so each image is built as its own architecture.
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Publish the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          echo "IMAGE=$image:$GITHUB_REF_NAME" >>"$GITHUB_ENV"
          docker login "${image%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx build gateway --push --platform linux/amd64,linux/arm64 \
            --build-arg "GO_IMAGE=$(docker compose config --format json | jq -r .services.gateway.build.args.GO_IMAGE)" \
            --build-arg "BASE_IMAGE=$(docker compose config --format json | jq -r .services.gateway.build.args.BASE_IMAGE)" \
            --build-arg "VERSION=$GITHUB_REF_NAME" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" \
            --tag "$image:$GITHUB_REF_NAME" --tag "$image:latest"
      - name: Publish the binaries, the archive and the installer
        run: |
          make dist SOURCE="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/latest/download/porthole.tar.gz"
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
