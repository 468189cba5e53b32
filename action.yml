name: seatrial
description: Says what a Kubernetes update will do, in the pull request, with no cluster credentials.
branding:
  icon: anchor
  color: blue

inputs:
  args:
    description: The arguments of `seatrial plan`. Quotes group words; nothing is expanded.
    default: ""
  base:
    description: The revision to compare with. Empty, if `args` has `--from`.
    default: >-
      ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha
      || github.ref_name != github.event.repository.default_branch && github.event.repository.default_branch
      || github.event.before }}
  comment:
    description: "Whether to keep one comment on the pull request up to date. Needs `pull-requests: write`."
    default: "false"
  sarif:
    description: A file to write SARIF to.
    default: ""
  token:
    description: The token that downloads seatrial and writes the comment.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the Markdown report.
    value: ${{ steps.plan.outputs.report }}

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/install"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        SOURCE_REPOSITORY: ${{ github.action_repository }}
        SOURCE_REF: ${{ github.action_ref }}
    - id: plan
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/plan"'
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        SARIF: ${{ inputs.sarif }}
    - if: ${{ !cancelled() && steps.plan.outputs.report && inputs.comment == 'true' && github.event.pull_request }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/comment"'
      env:
        GH_TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.plan.outputs.report }}
        ARGS: ${{ inputs.args }}
