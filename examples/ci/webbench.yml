# Copy to .github/workflows/. It assumes that `pip install ".[test]"` installs your extractor and pytest-webbench.
#
# A pull request passes if its outputs match its own snapshots. A comment tells what changed against the snapshots of
# its base branch, so that reviewers also see what it has accepted. No references are needed.
name: webbench
on: [pull_request]
permissions:
  contents: read
concurrency: # an older run must not write its comment over a newer one
  group: webbench-${{ github.event.pull_request.number }}
  cancel-in-progress: true
defaults:
  run:
    shell: bash

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the pull request is merged into its base, which is then HEAD^1
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install ".[test]"
      - name: Judge against the pull request's snapshots
        run: pytest --webbench-shard "$SHARD/$SHARDS" --webbench-strict --webbench-json "own-$SHARD.json"
      - name: Compare with the base branch
        if: ${{ !cancelled() }}
        # Exit code 1 is for the comment to explain. Any other fails the job.
        run: pytest --webbench-shard "$SHARD/$SHARDS" --webbench-against "git:HEAD^1" --webbench-json "base-$SHARD.json" || test $? = 1
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: |
            own-${{ matrix.shard }}.json
            base-${{ matrix.shard }}.json

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: pip install ".[test]"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Report what changed
        run: |
          webbench merge base-*.json --html report.html --markdown report.md || test $? = 1
          cat report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: report
          path: |
            report.html
            report.md
      - name: Apply the gates
        if: ${{ !cancelled() }}
        run: webbench merge own-*.json

  # The only job that may write, so it runs none of the pull request's code. A fork gets no token that can comment;
  # its report is on the run's summary page.
  comment:
    needs: merge
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v8
        continue-on-error: true # without a report, the last comment must still not stand
        with:
          name: report
      - name: Create or update the comment
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          RUN: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}
        run: |
          {
            echo "<!-- webbench -->"
            echo "Against the base branch, with the changes that this pull request accepts. [Full report]($RUN)"
            echo
            cat report.md || echo "The comparison did not finish."
          } > comment.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- webbench -->"))) | .id'
          id=$(gh api "$issues/$NUMBER/comments" --paginate --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field body=@comment.md
          else
            gh api --silent --method POST "$issues/$NUMBER/comments" --field body=@comment.md
          fi
