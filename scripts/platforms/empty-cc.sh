#!/bin/sh
# Stands in for a C compiler and an archiver where nothing is linked: it leaves their outputs empty.
for argument; do
  case $argument in
    # Only Microsoft's compiler knows this one, and it would be called with other flags.
    '-?') exit 1 ;;
    *.o | *.a) : >>"$argument" ;;
  esac
done
