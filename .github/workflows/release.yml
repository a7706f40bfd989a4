# Attaches the installer, the wheel, the templates and Lite's main.py to the release of a tag.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The checks for Windows are made for Debian 12's Wine and NSIS.
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(python3 -c 'import xlcal; print(xlcal.__version__)')"
      - name: Build the installer, and check it under Wine
        run: .ci/windows
      - name: Add the templates and main.py
        run: |
          python3 -m venv /tmp/xlcal
          /tmp/xlcal/bin/pip install --quiet dist/xlcal-*.whl
          /tmp/xlcal/bin/xlcal addin lite -o dist/main.py
          cp workbook_templates/*.xlsx dist/
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/
          if-no-files-found: error

  attach:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: dist
      - name: Attach the files
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag \
              --title "xlcal $GITHUB_REF_NAME" --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
