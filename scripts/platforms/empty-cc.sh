#!/bin/sh
# Stands in for a C compiler and an archiver where nothing is linked: it leaves their outputs empty.
for argument; do
  case $argument in
    *.o | *.a) : >>"$argument" ;;
  esac
done
