#!/bin/sh
# Reads the process id of the sandbox's shell. When stdin closes, ends that shell and the jobs that the file $2
# lists, and deletes the folder $1.

shell=
read -r shell && read -r _

# The shell leads a process group, except for a moment after it starts.
signal() {
  kill -s "$1" -- "-$shell" 2>/dev/null || kill -s "$1" "$shell" 2>/dev/null
}

if [ -n "$shell" ]; then
  # A hang-up first, so that the shell ends its jobs and gives the terminal back.
  signal HUP
  tries=20
  while signal 0 && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
  signal KILL
fi
if [ -f "$2" ]; then
  while read -r job; do kill -s KILL -- "-$job"; done <"$2"
fi

# A process that is just ending may write one more file.
rm -rf "$1" || { sleep 1 && rm -rf "$1"; }
