# Gates merge requests against their base build; on a schedule, measures each machine and merges
# the receipts. See docs/ci.md for what the runners need.
stages: [measure, report]

.tokenband:
  stage: measure
  artifacts:
    when: always
    paths: [receipts/]
    reports:
      junit: speed/target/surefire-reports/TEST-*.xml

gate:
  extends: .tokenband
  tags: [rtx-3090]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    # A merged-results pipeline builds the merge with today's target, and only it sets the first variable.
    - git fetch --depth 1 origin "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - mkdir base && git archive FETCH_HEAD | tar -x -C base
    - |
      for side in base .; do
        cmake -S "$side" -B "$side/build" -DCMAKE_BUILD_TYPE=Release
        cmake --build "$side/build" --target llama-server --parallel "$(nproc)"
      done
    - |
      mvn -B -f speed test -DexcludedGroups= -DfailIfNoTests -Dtest='PullRequest*' -Dtokenband.output="$PWD/receipts" \
        -Dtokenband.binary="$PWD/build/bin/llama-server" \
        -Dbase.binary="$PWD/base/build/bin/llama-server"

measure:
  extends: .tokenband
  parallel:
    matrix:
      - MACHINE: [rtx-3090, epyc-cpu]
  tags: [$MACHINE]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    # A folder for each machine, because the next stage unpacks all artifacts into one tree.
    - mvn -B -f speed test -DexcludedGroups= -DfailIfNoTests -Dtest='!PullRequest*' -Dtokenband.output="$PWD/receipts/$MACHINE"

report:
  stage: report
  tags: [epyc-cpu]
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  script:
    - java -jar "$TOKENBAND_CLI" report receipts -o report.html
  artifacts:
    when: always
    paths: [report.html]
