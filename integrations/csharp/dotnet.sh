# shellcheck shell=bash disable=SC2034 # The scripts that source this use its variables.
# For test.sh and bench.sh: puts a .NET SDK on PATH, and defines `build`.

source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/adapter-tools.sh"
csharp=$root/integrations/csharp
tools=$root/target/tools/csharp

if [[ -z $(dotnet --list-sdks 2>/dev/null) ]]; then
  export DOTNET_ROOT=$tools/sdk/lib/dotnet
  if [[ ! -x $DOTNET_ROOT/dotnet ]]; then
    installer=$(command -v micromamba || command -v mamba || command -v conda) || {
      echo "This needs the .NET SDK. Debian has none: put dotnet on PATH, or micromamba, which fetches it." >&2
      exit 2
    }
    "$installer" create --yes --quiet --prefix "$tools/sdk" --channel conda-forge dotnet-sdk=10 >&2
  fi
  PATH=$DOTNET_ROOT:$PATH
fi
export DOTNET_CLI_TELEMETRY_OPTOUT=1
export DOTNET_NOLOGO=1

# build FOLDER: compiles a project with .NET's analyzers, and fails on any warning.
build() {
  dotnet build "$1" --configuration Release --verbosity quiet --disable-build-servers -warnaserror >&2
}
