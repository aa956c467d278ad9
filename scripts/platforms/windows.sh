#!/usr/bin/env bash
# Lints and builds for Windows, and runs under Wine the behaviour tests that meet the system: those of
# files, paths, commands and processes. Wine starts a process too slowly for the searches for a cause.
set -euo pipefail
# shellcheck source=scripts/platforms/rig.sh
source "$(dirname "$0")/rig.sh"

build_windows
start_wine
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine

# run_tests TARGET FILTER...: the tests with one of these in their name. Each must match some.
run_tests() {
  windows_cargo test --quiet --test "$1" -- --list >listed
  for filter in "${@:2}"; do
    grep -qF "$filter" listed || fail "$1 has no test named $filter"
  done
  windows_cargo test --quiet --test "$1" -- "${@:2}"
}

run_tests formats lost_files:: paging:: round_trip::dropping round_trip::a_trace_written
run_tests runner project_source:: shell::
run_tests replay format_1:: format_2:: passes::folders:: probes::python:: process::choosing:: \
  command_line::{batches,changes,files,overwriting,reports,updating}:: \
  process::faults::{a_crash,a_hang_is,a_program,what_a_game_starts} process::adapters::the_python_game_passes
run_tests examples plain_game:: served::
run_tests app choosing_the_game:: command_line:: preferences:: saving::
