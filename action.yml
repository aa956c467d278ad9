name: Verify netinput traces
description: Replays a folder of traces in today's game with a released netinput-replay, and fails on a desync.

inputs:
  traces:
    description: A trace, or a folder of them.
    default: traces
  game:
    description: A game in the game language, as for --game. Without it or exec, netinput.ron chooses.
  exec:
    description: The command that starts a process game, as for --exec.
  shard:
    description: A share of the traces, such as 1/4.
  junit:
    description: A file to write JUnit XML to.
  arguments:
    description: More arguments for netinput-replay, one on each line, with no quotes.
  archive:
    description: A release archive on the runner, in place of downloading the one of this action's version.

runs:
  using: composite
  steps:
    # The inputs go by the environment, so that no shell reads them as code.
    - run: bash "$GITHUB_ACTION_PATH/scripts/release/action.sh"
      shell: bash
      env:
        NETINPUT_TRACES: ${{ inputs.traces }}
        NETINPUT_GAME: ${{ inputs.game }}
        NETINPUT_EXEC: ${{ inputs.exec }}
        NETINPUT_SHARD: ${{ inputs.shard }}
        NETINPUT_JUNIT: ${{ inputs.junit }}
        NETINPUT_ARGUMENTS: ${{ inputs.arguments }}
        NETINPUT_ARCHIVE: ${{ inputs.archive }}
        NETINPUT_REPOSITORY: ${{ github.action_repository }}
