# Cleans up after a JVM that cannot. The JVM writes this text to a shell's standard input and
# keeps the pipe open. When the JVM ends, however it ends, so does the input, and finish runs.
# Until then the JVM sends commands that set these variables, and "$@" to the cgroup's folders.
scratch= # the private folder
marker=  # NAME=value, in the environment of the server and its children
target=  # the server's pid, or minus its process group, for as long as the number is ours
stop=    # set once stop_command is defined
again=   # set if stop_command must also run after the kill
thaw_container() { :; }

# Prints the server's processes, including those that have left its process group.
members() {
  for cgroup; do cat "$cgroup/cgroup.procs"; done
  if [ -r /proc/self/environ ]; then
    # Not grep -l, which in BusyBox stops at the first NUL. head names each file before its text.
    head -c 2000000 /proc/[0-9]*/environ | tr '\0' '\n' |
      grep -x -e '==> /proc/[0-9]*/environ <==' -e "$marker" | while IFS=/ read -r first _ id _; do
      if [ "$first" = "$marker" ]; then echo "$pid"; else pid=$id; fi
    done
  else
    table=$(ps axeww -o pid= -o command=)
    printf '%s\n' "$table" | while read -r pid rest; do
      case $rest in *"$marker"*) echo "$pid" ;; esac
    done
  fi
}

descendants() {
  for child in $(pgrep -P "$1"); do
    echo "$child"
    descendants "$child"
  done
}

# Succeeds if there was a member to signal. A cgroup lists 0 for a process it cannot name.
signal_members() {
  signal=$1
  shift
  found=1
  for member in $(members "$@"); do
    [ "$member" -gt 1 ] && kill -s "$signal" "$member" && found=0
  done
  return $found
}

thaw_cgroup() {
  for cgroup; do
    [ -e "$cgroup/cgroup.freeze" ] && echo 0 >"$cgroup/cgroup.freeze"
    [ -e "$cgroup/freezer.state" ] && echo THAWED >"$cgroup/freezer.state"
  done
}

remove_cgroup() {
  for cgroup; do
    [ -e "$cgroup/cgroup.kill" ] && echo 1 >"$cgroup/cgroup.kill"
    [ ! -d "$cgroup" ] || rmdir "$cgroup" || return 1
  done
}

# Waits up to $1 seconds for a process to end.
await_end() {
  sleep "$1" &
  timer=$!
  while kill -0 "$2"; do
    kill -0 "$timer" || return 1
    sleep 0.1
  done
  kill -s KILL "$timer"
}

run_stop() {
  (
    trap - INT TERM HUP QUIT PIPE
    stop_command
  ) &
  stopper=$!
  await_end 60 "$stopper" || kill -s KILL "$stopper" $(descendants "$stopper")
}

finish() {
  exec </dev/null >/dev/null
  thaw_cgroup "$@"
  thaw_container
  if [ -n "$stop" ]; then
    [ -n "$target" ] && kill -s CONT -- "$target"
    signal_members CONT "$@"
    run_stop
    # An engine's client removes its container only once that has stopped.
    [ -n "$target" ] && await_end 5 "${target#-}"
  fi
  case $target in
    -*) kill -s KILL -- "$target" ;;
    ?*) kill -s KILL "$target" $(descendants "$target") ;;
  esac
  tries=0
  while signal_members KILL "$@" || ! remove_cgroup "$@"; do
    [ $((tries += 1)) -lt 600 ] || break
    sleep 0.05
  done
  [ -n "$scratch" ] && rm -rf -- "$scratch"
  [ -z "$stop" ] || [ -z "$again" ] || run_stop
}

exec 2>/dev/null
trap '' INT TERM HUP QUIT PIPE
trap '[ -z "$marker" ] || finish "$@"' EXIT
