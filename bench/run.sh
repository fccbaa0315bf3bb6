#!/bin/sh
# Installs the peers, apart from ATL's own dependencies, and runs the benchmark.
set -eu
cd "$(dirname "$0")/.."

sh scripts/bootstrap.sh --tests
if [ ! -e bench/node_modules/.package-lock.json ] ||
  [ -n "$(find bench/package-lock.json -newer bench/node_modules/.package-lock.json)" ]; then
  echo "Installing the peers..." >&2
  npm ci --prefix bench --ignore-scripts --no-audit --no-fund --loglevel error >&2
fi
if ! command -v WebKitWebDriver >/dev/null; then
  echo "Installing webkit2gtk-driver, the peer on ATL's own engine..." >&2
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root sh -c 'apt-get update; apt-get install --yes --no-install-recommends webkit2gtk-driver' >&2
fi
# With this set, every Node process takes 40 ms longer to start, and nothing here uses TLS.
unset NODE_EXTRA_CA_CERTS
exec bench/node_modules/.bin/tsx bench/main.ts "$@"
