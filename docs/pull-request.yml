# Copy this to .github/workflows/xolo.yml. It fails a pull request that makes the harness worse.
# In the repository's settings, add the secret ANTHROPIC_API_KEY, and the variable XOLO_URL: Xolo's git address.
name: Xolo

on:
  pull_request:
    paths: ["CLAUDE.md", ".claude/**"]

permissions:
  contents: read

concurrency: xolo-${{ github.ref }}

jobs:
  compare:
    # A pull request from a fork is given no secrets.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    env:
      XOLO_RUNS: ${{ github.workspace }}/runs
    steps:
      - uses: actions/checkout@v4
        with: { path: before, ref: "${{ github.event.pull_request.base.sha }}" }
      - uses: actions/checkout@v4
        with: { path: after }
      - name: Install Xolo and its sandbox
        env:
          XOLO_URL: ${{ vars.XOLO_URL }}
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap apparmor-profiles poppler-utils tesseract-ocr
          sudo apparmor_parser -r /usr/share/apparmor/extra-profiles/bwrap-userns-restrict
          pipx install "xolo[claude-code] @ git+$XOLO_URL"
      # The next push to this pull request does not pay again for the runs that it shares with this one.
      - uses: actions/cache/restore@v4
        with: { path: runs, key: "xolo-${{ github.run_id }}-${{ github.run_attempt }}", restore-keys: xolo- }
      - name: Compare
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: >
          xolo compare --agent claude-code --harness ./before --harness ./after --seeds 1-20 --budget 20
          --fail-if-worse --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v4
        if: always()
        with: { path: runs, key: "xolo-${{ github.run_id }}-${{ github.run_attempt }}" }
