name: asmgold
description: Show what really changed in a pull request's PTX, without the compiler churn.
branding:
  icon: cpu
  color: yellow

inputs:
  range:
    description: A git range such as main...HEAD. By default, what the pull request, merge group or push changes.
    default: ""
  paths:
    description: Git pathspecs that limit the comparison, one a line.
    default: ""
  build:
    description: Compile both revisions and compare the results. This runs the pull request's code.
    default: "false"
  old:
    description: A file or folder to compare with "new", for PTX that is built and not committed.
    default: ""
  new:
    description: The file or folder to compare with "old".
    default: ""
  accept:
    description: The worst that needs no review (identical, renamed, equivalent, proved, tested or rounding).
    default: equivalent
  scrub:
    description: Regular expressions for the parts of names that do not count, one a line.
    default: ""
  run:
    description: Run changed kernels on the CPU, to test them or find an input on which they differ.
    default: "true"
  run-budget:
    description: The most instructions that the runs of one function may take.
    default: ""
  launches:
    description: Launch files to try first, one a line.
    default: ""
  shard:
    description: Do one part, such as 1/4, and leave the comment to a job that merges the "json" outputs.
    default: ""
  merge:
    description: A folder that holds the "json" outputs of all shards. They make the report, and nothing is compared.
    default: ""
  fail-on-change:
    description: Fail the step when something needs review. A file that cannot be read always fails it.
    default: "false"
  comment:
    description: Keep a comment on the pull request up to date. Needs the pull-requests write permission.
    default: "true"
  comment-id:
    description: Tells the comments apart when several jobs or steps report on one pull request.
    default: ""
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  verdict:
    description: The worst verdict (identical, renamed, equivalent or changed).
    value: ${{ steps.diff.outputs.verdict }}
  level:
    description: The strictest "accept" under which nothing needs review, or else changed.
    value: ${{ steps.diff.outputs.level }}
  accepted:
    description: Whether nothing needs review under "accept" (true or false).
    value: ${{ steps.diff.outputs.accepted }}
  differs:
    description: How many functions have an input on which the sides differ.
    value: ${{ steps.diff.outputs.differs }}
  witnesses:
    description: The folder of the launches on which they differ. Empty where there are none.
    value: ${{ steps.diff.outputs.witnesses }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.diff.outputs.json }}
  html:
    description: The path of the self-contained HTML report.
    value: ${{ steps.diff.outputs.html }}

runs:
  using: composite
  steps:
    # A job's container, such as a CUDA image, may have no Node. One that is there is kept, since later steps use it.
    - name: Look for Node
      id: node
      shell: bash
      run: |
        if ! command -v node >/dev/null; then
          echo 'missing=true' >> "$GITHUB_OUTPUT"
        elif ! printf 'v20.19.0\n%s\n' "$(node --version)" | sort -C -V; then
          echo "::error title=asmgold::Node 20.19 or later is needed, and this job has $(node --version)."
          exit 2
        fi
    - if: steps.node.outputs.missing == 'true'
      uses: actions/setup-node@v6
      with:
        node-version: 24
        package-manager-cache: false
    # dist/ is not committed. In a container only the variable, and not github.action_path, gives the right folder.
    # --legacy-peer-deps leaves out TypeScript, which valibot names as an optional peer.
    - name: Build asmgold
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        npm ci --workspace packages/cli --omit=dev --legacy-peer-deps --ignore-scripts --no-audit --no-fund
        node --import tsx scripts/bundle-action.ts
    - name: Compare
      id: diff
      shell: bash
      env:
        INPUT_RANGE: ${{ inputs.range }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BUILD: ${{ inputs.build }}
        INPUT_OLD: ${{ inputs.old }}
        INPUT_NEW: ${{ inputs.new }}
        INPUT_ACCEPT: ${{ inputs.accept }}
        INPUT_SCRUB: ${{ inputs.scrub }}
        INPUT_RUN: ${{ inputs.run }}
        INPUT_RUN_BUDGET: ${{ inputs.run-budget }}
        INPUT_LAUNCHES: ${{ inputs.launches }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_FAIL_ON_CHANGE: ${{ inputs.fail-on-change }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_ID: ${{ inputs.comment-id }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js"
