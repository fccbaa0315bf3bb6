# shellcheck shell=bash
# Shell functions for a running ATL: `source scripts/atl-helper.sh`, in bash 3.2 or later, or in zsh.
# They need curl and node, and read ATL_URL, ATL_NATIVE_URL and ATL_TOKEN. See docs/cli.md.

# _atl_url browser|native. The native port follows the browser's, unless ATL_NATIVE_URL is set.
_atl_url() {
  local url="${ATL_URL:-http://127.0.0.1:9222}"
  url="${url%/}"
  if [ "$1" = native ]; then
    case "${ATL_NATIVE_URL:+given}:${url##*:}" in
      given:*) url="${ATL_NATIVE_URL%/}" ;;
      :*[!0-9]*) ;;
      *) url="${url%:*}:$((${url##*:} + 1))" ;;
    esac
  fi
  printf '%s' "$url"
}

# _atl_curl PORT ROUTE [OPTION...]. The token goes through a pipe, where `ps` does not show it.
_atl_curl() {
  local url
  url="$(_atl_url "$1")$2"
  shift 2
  curl --disable --silent --show-error --globoff --noproxy "localhost,127.0.0.1,::1,${no_proxy:-${NO_PROXY:-}}" \
    --header Expect: --header @<(printf '%s\n' "${ATL_TOKEN:+Authorization: Bearer $ATL_TOKEN}") "$@" --url "$url"
}

# Text as a JSON string. Node is the slower way, so only text that needs escapes takes it.
_atl_text() {
  case "$1" in
    *[\"\\[:cntrl:]]*) printf '%s' "$1" | node -p 'JSON.stringify(fs.readFileSync(0, "utf8"))' ;;
    *) printf '"%s"' "$1" ;;
  esac
}

# A number as JSON. Anything else goes as text, for the server to refuse by name.
_atl_number() {
  local number='^-?(0|[1-9][0-9]*)(\.[0-9]+)?$' fraction='^\.[0-9]+$'
  if [[ $1 =~ $number ]]; then
    printf '%s' "$1"
  elif [[ $1 =~ $fraction ]]; then
    printf '0%s' "$1"
  else
    _atl_text "$1"
  fi
}

# _atl_post PORT METHOD JSON. Prints the envelope, and fails unless the command succeeded.
_atl_post() {
  local reply
  reply="$(printf '{"method":%s,"params":%s}' "$(_atl_text "$2")" "$3" | _atl_curl "$1" /command --data-binary @-)" || {
    echo "ATL did not answer at $(_atl_url "$1"). Start it with: atl serve" >&2
    return 2
  }
  printf '%s\n' "$reply"
  [[ $reply == '{"id":null,"success":true'* ]]
}

# _atl_call PORT METHOD 'NAME NAME:number ...' VALUE... Names beyond the last value are left out.
_atl_call() {
  local port="$1" method="$2" names="$3 " name fields=''
  shift 3
  while [ $# -gt 0 ]; do
    name="${names%% *}"
    names="${names#* }"
    case "$name" in
      '')
        echo "Too many arguments for $method. Put quotes around text that has spaces." >&2
        return 2
        ;;
      *:number) fields="$fields,\"${name%:*}\":$(_atl_number "$1")" ;;
      *) fields="$fields,\"$name\":$(_atl_text "$1")" ;;
    esac
    shift
  done
  _atl_post "$port" "$method" "{${fields#,}}"
}

# _atl_pick EXPRESSION WORD COMMAND... Prints JavaScript over the command's `result`, with WORD as `word`.
_atl_pick() {
  local expression="$1" word="$2" reply
  shift 2
  reply="$("$@")" || {
    [ -z "$reply" ] || printf '%s\n' "$reply" >&2
    return 1
  }
  printf '%s' "$reply" | ATL_WORD="$word" node -e '
    const { result } = JSON.parse(fs.readFileSync(0, "utf8"));
    const word = process.env.ATL_WORD;
    const fail = (message) => { throw new Error(message); };
    try { console.log(String('"$expression"')); } catch (error) { console.error(error.message); process.exitCode = 1; }'
}

# The server keeps the mode, as each call may come from a new shell. With no device it is "browser".
atl_mode() {
  local reply
  reply="$(_atl_post native appState '{}')" || true
  case "$reply" in
    *'"success":true'*'"mode":"native"'*) echo native ;;
    *'"success":true'* | *'"code":"no_device"'*) echo browser ;;
    *)
      [ -z "$reply" ] || printf '%s\n' "$reply" >&2
      return 1
      ;;
  esac
}

# _atl_in_mode FUNCTION ARGUMENT... Calls it with the port of the current mode first.
_atl_in_mode() {
  local send="$1" port
  shift
  port="$(atl_mode)" && "$send" "$port" "$@"
}

# _atl_shoot PORT [FILE] [true, for the full page]
_atl_shoot() {
  local params='{}'
  [ "${3:-}" != true ] || params='{"fullPage":true}'
  _atl_pick '(fs.writeFileSync(word, result.data, "base64"), word)' "${2:-screenshot.png}" \
    _atl_post "$1" screenshot "$params"
}

# The browser

atl_ping() { _atl_curl browser /ping --fail --max-time 10 && echo; }
atl_goto() { _atl_call browser goto url "$@"; }
atl_mark() { _atl_post browser markAll '{}'; }
atl_click() { _atl_call browser clickMark label:number "$@"; }
atl_type() { _atl_call browser type text "$@"; }
atl_press() { _atl_call browser press key "$@"; }
atl_info() { _atl_pick 'JSON.stringify(result)' '' _atl_call browser getMarkInfo label:number "$@"; }
atl_coords() { _atl_pick 'result.x + " " + result.y' '' _atl_call browser getMarkInfo label:number "$@"; }

# atl_cmd METHOD [JSON]. The braces around the parameters may be left out.
atl_cmd() {
  local params="${2:-}" object='^[[:space:]]*[{]'
  [[ $params =~ $object ]] || params="{$params}"
  _atl_post browser "${1:-}" "$params"
}

atl_capture_pdf() {
  local folder="${1:-/tmp}"
  [[ $folder == /* ]] || folder="$PWD/$folder"
  _atl_pick result.path '' _atl_call browser captureForVision 'savePath name' "$folder" "${2:-atl-capture}"
}

# atl_find REGEX prints the label of the page's first matching mark; atl_find TEXT ACTION [VALUE] is native.
atl_find() {
  if [ $# -eq 1 ]; then
    _atl_pick 'result.elements.find(({ text }) => new RegExp(word, "i").test(text))?.label ??
      fail("No mark matches " + word)' "$1" atl_mark
  else
    _atl_call native find 'text action value' "$@"
  fi
}

# Native apps

atl_openapp() { _atl_call native openApp bundleId "$@"; }
atl_closeapp() { _atl_call native closeApp bundleId "$@"; }
atl_tapref() { _atl_call native tapRef ref "$@"; }
atl_appstate() { _atl_post native appState '{}'; }
atl_openbrowser() { _atl_post browser openBrowser '{}'; }
atl_native_tap() { _atl_call native tap 'x:number y:number' "$@"; }
atl_native_swipe() { _atl_call native swipe 'direction distance:number' "$@"; }
atl_native_screenshot() { _atl_shoot native "$@"; }

atl_snapshot() {
  case "${1:-}" in
    '') _atl_post native snapshot '{}' ;;
    -i | --interactive) _atl_post native snapshot '{"interactiveOnly":true}' ;;
    *)
      echo 'Usage: atl_snapshot [-i]' >&2
      return 2
      ;;
  esac
}

# Whichever is in front

atl_screenshot() { _atl_in_mode _atl_shoot "$@"; }
atl_tap() { _atl_in_mode _atl_call tap 'x:number y:number' "$@"; }
atl_longpress() { _atl_in_mode _atl_call longPress 'x:number y:number duration:number' "$@"; }
atl_swipe() { _atl_in_mode _atl_call swipe 'direction distance:number' "$@"; }
atl_swipe_coords() { _atl_in_mode _atl_call swipe 'fromX:number fromY:number toX:number toY:number' "$@"; }
atl_pinch() { _atl_in_mode _atl_call pinch scale:number "${1:-1.5}"; }
