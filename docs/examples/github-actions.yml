# Copy to .github/workflows/. The runner has a GPU, and gpuvet on its PATH.
# The baseline is the file ci/baseline.json in the repository; docs/gate-ci.md says how to renew it.
name: gpuvet

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: write

jobs:
  compare:
    # Code from a fork must not run on a machine of your own.
    if: github.event_name != 'pull_request' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4

      # Build and install the driver or the kernels under test here.

      - name: Measure
        run: |
          gpuvet run --suite ci --device gpu --require-gpus 1 --machine gpu-runner \
            --label "$GITHUB_SHA" --output "$RUNNER_TEMP/new.json"

      - name: Compare
        run: |
          if [ ! -f ci/baseline.json ]; then
            echo "::warning::No baseline yet: commit this job's new.json as ci/baseline.json"
            exit 0
          fi
          status=0
          gpuvet compare ci/baseline.json "$RUNNER_TEMP/new.json" --format markdown \
            >"$RUNNER_TEMP/comparison.md" || status=$?
          cat "$RUNNER_TEMP/comparison.md" >>"$GITHUB_STEP_SUMMARY"
          if [ "$status" -eq 4 ]; then
            echo "::warning::gpuvet could not judge every result; see the summary"
            exit 0
          fi
          exit "$status"

      - name: Comment
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        uses: actions/github-script@v7
        with:
          script: |
            const fs = require('fs');
            const path = `${process.env.RUNNER_TEMP}/comparison.md`;
            const body = fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : '';
            if (body)
              await github.rest.issues.createComment(
                {...context.repo, issue_number: context.issue.number, body});

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gpuvet
          path: ${{ runner.temp }}/new.json
