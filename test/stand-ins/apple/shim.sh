#!/bin/bash
# Stands on PATH under the name of each of Apple's commands, and does as the stand-in Mac says.
# Every field, both ways, ends in a NUL. Bash starts twenty times sooner than Node does.
exec 3<>"/dev/tcp/127.0.0.1/$STAND_IN_MAC_PORT" || exit 70
runner_variables=()
for name in ${!TEST_RUNNER_*}; do runner_variables+=("$name=${!name}"); done
printf '%s\0' "$$" "$(($# + 1))" "${0##*/}" "$@" "${#runner_variables[@]}" "${runner_variables[@]}" >&3

while IFS= read -r -d '' order <&3; do
  case $order in
    out*) printf %s "${order#out}" ;;
    err*) printf %s "${order#err}" >&2 ;;
    input) { cat && printf '\0'; } >&3 ;;
    trap) trap 'printf "SIGINT\0" >&3' INT ;;
    exit*) exit "${order#exit}" ;;
  esac
done
exit 70
