# A template for GitLab CI: see docs/ci-recipes.md. The runner needs effarchive and effarchive-ci on its PATH.
.effarchive:
  variables:
    PIPELINE_COMMAND: ""
    PIPELINE_RUN: trace.txt
    PIPELINE_BASELINE: footprint.json
    CHECK_OPTIONS: ""
    EFFARCHIVE_NAME: footprint
  script:
    - set -f
    - effarchive-ci "$PIPELINE_COMMAND" "$PIPELINE_RUN" "$PIPELINE_BASELINE" $CHECK_OPTIONS
  artifacts:
    when: always
    paths: ["$EFFARCHIVE_NAME.md", "$PIPELINE_RUN"]
    reports:
      junit: $EFFARCHIVE_NAME.xml
