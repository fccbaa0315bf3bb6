#!/bin/sh
# Makes a fresh clone runnable: npm packages, the build, then system packages. Quick when all is there.
set -eu
cd "$(dirname "$0")/.."

if [ ! -e node_modules/.package-lock.json ] ||
  [ -n "$(find package-lock.json -newer node_modules/.package-lock.json)" ]; then
  echo "Installing npm packages..." >&2
  npm ci --include=dev --ignore-scripts --no-audit --no-fund >&2
fi

node scripts/build.js

case "${1-}" in
  --build-only) ;;
  --tests) node dist/atl.js setup --tests ;;
  *) node dist/atl.js setup ;;
esac
