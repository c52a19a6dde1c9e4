# Becomes the resident compiler's client, which it builds at first use, or else a plain `placement cc`.
# Once the client is built this starts no process: each would add a tenth to a small compile.
# Its variables have a prefix, since the tools would see a change to one that the user has exported.

placement_build_client() {
  # Only a client that has run is kept: the folder may forbid programs, and `cc` may be for another machine.
  # It may even be this script, which must not then build a client for itself.
  env -i PATH="$PATH" PLACEMENT_RESIDENT=off cc -o "$1.$$" "$placement_bin/client.c" && "$1.$$" && mv -f "$1.$$" "$1"
  rm -f "$1.$$"
}

case ${PLACEMENT_RESIDENT:-on} in
on)
  case $PLACEMENT_RESIDENT_IDLE in
  *[!0-9.]* | *.*.* | .)
    printf 'error: PLACEMENT_RESIDENT_IDLE is `%s`; set it to a number of seconds\n' "$PLACEMENT_RESIDENT_IDLE" >&2
    exit 2
    ;;
  esac
  while read -r placement_field placement_user placement_rest; do
    [ "$placement_field" = Uid: ] && break
  done </proc/self/status
  placement_folder=${XDG_RUNTIME_DIR:-/tmp}/placement-$placement_user
  [ -d "$placement_folder" ] || mkdir -m 700 "$placement_folder" 2>/dev/null
  # Another user's folder, or one that others may write in, could hold any program.
  if [ -O "$placement_folder" ] && [ ! -L "$placement_folder" ] &&
    read -r placement_client <"$placement_bin/../dist/bundle/client-name"; then
    placement_client=$placement_folder/$placement_client
    [ -e "$placement_client" ] || placement_build_client "$placement_client" </dev/null >/dev/null 2>&1
    if [ -O "$placement_client" ] && [ ! -L "$placement_client" ] && [ -x "$placement_client" ]; then
      exec "$placement_client" "$placement_folder" "$placement_bin" "$placement_driver" "$@"
    fi
  fi
  ;;
off) ;;
*)
  printf 'error: PLACEMENT_RESIDENT is `%s`; set it to on or off\n' "$PLACEMENT_RESIDENT" >&2
  exit 2
  ;;
esac
exec node "$placement_bin/placement.js" "$placement_driver" "$@"
