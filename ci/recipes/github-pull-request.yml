# Gates a pull request against its base build. See docs/ci.md for what the runner needs.
name: Speed gate
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    # A fork's code must not run on your own hardware unreviewed.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          path: head
          fetch-depth: 2
      # The checkout is a merge into today's target branch, which the event's base commit may lag behind.
      - name: Unpack the merge's first parent
        run: rm -rf base && mkdir base && git -C head archive HEAD^1 | tar -x -C base
      - name: Build both servers
        run: |
          for side in base head; do
            cmake -S "$side" -B "$side/build" -DCMAKE_BUILD_TYPE=Release
            cmake --build "$side/build" --target llama-server --parallel "$(nproc)"
          done
      - name: Compare them
        run: |
          mvn -B -f head/speed test -DexcludedGroups= -DfailIfNoTests -Dtest='PullRequest*' \
            -Dtokenband.binary="$PWD/head/build/bin/llama-server" \
            -Dbase.binary="$PWD/base/build/bin/llama-server"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: tokenband
          path: head/speed/target/tokenband
