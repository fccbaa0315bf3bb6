name: Run ATL flows
description: Runs ATL flows on iOS simulators, and keeps their JUnit and HTML reports.

inputs:
  flows:
    description: Flow files or folders of them, one on each line.
    default: flows
  vars:
    description: Variables as NAME=VALUE, one on each line. Give secrets in `env`, as ATL_VAR_NAME.
    default: ""
  device:
    description: The name or UDID of the simulator whose model the flows get. The newest iPhone by default.
    default: ""
  workers:
    description: How many flows run at a time, each on its own simulator.
    default: "1"
  retries:
    description: Further tries for a flow that fails.
    default: "0"
  shard:
    description: The part of the flows to run, as I/N.
    default: ""
  out:
    description: The folder for the reports.
    default: atl-report
  artifact:
    description: The name under which the reports are uploaded, which must differ between shards. Empty uploads nothing.
    default: atl-report

outputs:
  junit:
    description: The path of the JUnit XML report.
    value: ${{ inputs.out }}/junit.xml
  html:
    description: The path of the HTML report.
    value: ${{ inputs.out }}/report.html

runs:
  using: composite
  steps:
    - name: Build ATL
      id: build
      shell: bash
      run: |
        sh "$GITHUB_ACTION_PATH/scripts/bootstrap.sh"
        if [ "$RUNNER_OS" = macOS ]; then
          tools=$({ xcodebuild -version; cat "$GITHUB_ACTION_PATH/package-lock.json"; } | shasum | cut -c1-16)
          echo "runner=atl-runner-$RUNNER_ARCH-$tools" >> "$GITHUB_OUTPUT"
        fi

    - name: Cache the XCTest runner
      if: runner.os == 'macOS'
      uses: actions/cache@v4
      with:
        path: ~/.atl/runner/*/Products
        key: ${{ steps.build.outputs.runner }}

    # Inputs go through the environment, so that no shell reads them as code.
    - name: Run the flows
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        INPUT_FLOWS: ${{ inputs.flows }}
        INPUT_VARS: ${{ inputs.vars }}
        INPUT_DEVICE: ${{ inputs.device }}
        INPUT_WORKERS: ${{ inputs.workers }}
        INPUT_RETRIES: ${{ inputs.retries }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_OUT: ${{ inputs.out }}

    - name: Upload the reports
      if: always() && inputs.artifact != ''
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: |
          ${{ inputs.out }}/junit.xml
          ${{ inputs.out }}/report.html
        if-no-files-found: ignore
