name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  archives:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        # go.mod names the oldest Go that works, which lacks the later fixes.
        with: {go-version: "1.26", check-latest: true}
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: actions/setup-java@v5
        with: {distribution: temurin, java-version: "17"}
      - run: make dist
        env: {GOFLAGS: -trimpath}
      - name: Score from the archive, which must be named as the tag is
        run: |
          name=opine-${GITHUB_REF_NAME#v}-$(deploy/native/platform)
          tar -xzf "dist/$name.tar.gz" -C "$RUNNER_TEMP"
          env -i "$RUNNER_TEMP/$name/bin/opine" score --text "Great screen." | grep positive
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/*.tar.gz

  draft:
    needs: archives
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with: {merge-multiple: true}
      - run: sha256sum opine-*.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes opine-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
