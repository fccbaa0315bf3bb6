#!/bin/bash
# Turns the inputs of action.yml into the arguments of `atl run`.
set -eu

arguments=(run "--workers=${INPUT_WORKERS:-1}" "--retries=${INPUT_RETRIES:-0}" "--out=${INPUT_OUT:-atl-report}")
[ -z "${INPUT_DEVICE-}" ] || arguments+=("--device=$INPUT_DEVICE")
[ -z "${INPUT_SHARD-}" ] || arguments+=("--shard=$INPUT_SHARD")

# Adds an argument, after a prefix, for each line that is not blank.
add_lines() {
  while read -r line; do
    [ -z "$line" ] || arguments+=("$1$line")
  done <<<"${2//$'\r'/}"
}

add_lines --var= "${INPUT_VARS-}"
arguments+=(--)
add_lines "" "${INPUT_FLOWS-}"

exec node "$(dirname "$0")/../dist/atl.js" "${arguments[@]}"
