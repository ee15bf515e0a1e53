name: effarchive
description: Fails a build whose pipeline uses more than its baseline, and says why in one comment on the pull request.
inputs:
  command:
    description: The shell command that runs the pipeline. Leave it out if an earlier step has.
    default: ""
  run:
    description: The file or folder that the pipeline leaves, such as a trace or a folder of benchmarks.
    required: true
  baseline:
    description: The file that `effarchive baseline` wrote.
    default: footprint.json
  options:
    description: Further options of `effarchive check`, one on each line, as in --tolerance=25%
    default: ""
  name:
    description: Of the reports and the comment. Give each of several pipelines its own.
    default: footprint
  token:
    description: For the comment, which needs the permission to write to pull requests. Empty for no comment.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - name: Build effarchive, unless the runner has it
      shell: bash
      run: |
        if ! command -v effarchive; then
          "$GITHUB_ACTION_PATH/scripts/build"
          echo "$GITHUB_ACTION_PATH/build" >>"$GITHUB_PATH"
        fi
    - name: Run the pipeline, and check it
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        RUN: ${{ inputs.run }}
        BASELINE: ${{ inputs.baseline }}
        OPTIONS: ${{ inputs.options }}
        EFFARCHIVE_NAME: ${{ inputs.name }}
        EFFARCHIVE_TOKEN: ${{ inputs.token }}
      run: |
        mapfile -t options < <(grep . <<<"$OPTIONS")
        "$GITHUB_ACTION_PATH/scripts/effarchive-ci" "$COMMAND" "$RUN" "$BASELINE" "${options[@]}"
    - name: Keep the reports
      if: always()
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.name }}
        path: |
          ${{ inputs.name }}.md
          ${{ inputs.name }}.xml
          ${{ inputs.run }}
