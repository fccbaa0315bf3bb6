#!/bin/sh
# Makes a fresh clone runnable: npm packages, the build, then system packages. Quick when all is there.
set -eu
cd "$(dirname "$0")/.."

install_real_pages() {
  pages=node_modules/.cache/real-pages
  if [ ! -e "$pages/node_modules/.package-lock.json" ] ||
    ! cmp -s test/support/real-pages/package-lock.json "$pages/package-lock.json"; then
    echo "Installing the real pages that the tests drive..." >&2
    mkdir -p "$pages"
    cp test/support/real-pages/package*.json "$pages"
    npm ci --prefix "$pages" --ignore-scripts --no-audit --no-fund >&2
  fi
}

if [ ! -e node_modules/.package-lock.json ] ||
  [ -n "$(find package-lock.json -newer node_modules/.package-lock.json)" ]; then
  echo "Installing npm packages..." >&2
  npm ci --include=dev --ignore-scripts --no-audit --no-fund >&2
fi

node scripts/build.js

case "${1-}" in
  --build-only) ;;
  --tests)
    install_real_pages
    node dist/atl.js setup --tests
    ;;
  *) node dist/atl.js setup ;;
esac
