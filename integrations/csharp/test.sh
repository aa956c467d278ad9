#!/usr/bin/env bash
# Compiles and lints the C# adapter, and tests it on Mono and on .NET.
set -euo pipefail
source "$(dirname "$0")/dotnet.sh"
need "mcs --version && mono --version && jq --version" mono-mcs mono-runtime libmono-system-numerics4.0-cil jq

dotnet format whitespace "$csharp" --folder --exclude artifacts --verify-no-changes
for project in tests example bench; do build "$csharp/$project"; done
mono_build() { mcs -warnaserror -out:"$1" -recurse:"$csharp/package/*.cs" "${@:2}"; }
mono_build Tests.exe -unsafe -r:System.Numerics "$csharp"/tests/*.cs
mono_build Race.exe "$csharp"/example/*.cs

programs=$csharp/artifacts/bin
for tests in "mono Tests.exe" "dotnet '$programs/Tests/release/Tests.dll'"; do
  eval "$tests"
  "$NETINPUT_REPLAY" conform --exec "$tests slots"
  "$NETINPUT_REPLAY" conform --exec "$tests ids"
done

# Each runtime replays what the other recorded.
on_dotnet="dotnet '$programs/Race/release/Race.dll'"
mono Race.exe a.jsonl b.jsonl
two_peers "$on_dotnet"
rm a.jsonl b.jsonl
eval "$on_dotnet a.jsonl b.jsonl"
two_peers "mono Race.exe"

# This load forgets the random generator, which is a private field.
cp "$csharp"/example/*.cs .
sed -i '/random = ((Race)saved).random;/d' Race.cs
mono_build Race.exe ./*.cs
cp "$programs/Race/release/Race.runtimeconfig.json" .
for runtime in mono dotnet; do
  rm a.jsonl b.jsonl
  "$runtime" Race.exe a.jsonl b.jsonl
  planted_bug "$runtime Race.exe" random Race.cs moved
done
