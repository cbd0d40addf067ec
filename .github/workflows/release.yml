name: Release

on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: The tag must match the VERSION file
        run: test "$GITHUB_REF_NAME" = "v$(cat VERSION)"

  ci:
    needs: version
    uses: ./.github/workflows/ci.yml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - name: List the commits since the previous tag
        run: |
          previous=$(git describe --tags --abbrev=0 --match 'v*.*.*' HEAD^ || true)
          git log --no-merges --format='- %s' "${previous:+$previous..}HEAD" >notes.md
      - name: Publish, as a pre-release if the version has a suffix
        run: |
          options=(--verify-tag --generate-notes --notes-file notes.md)
          [[ $GITHUB_REF_NAME != *-* ]] || options+=(--prerelease)
          gh release create "$GITHUB_REF_NAME" "${options[@]}" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
