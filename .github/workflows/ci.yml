name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Linux, Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    # Debian, because the tests install Chromium with apt and Ubuntu has it only as a snap.
    container:
      image: node:${{ matrix.node }}-bookworm
      options: --init --shm-size 1g
    timeout-minutes: 25
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  ios:
    name: iOS Simulator
    runs-on: macos-26
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm

      - name: Name the XCTest runner's build
        id: runner
        run: |
          wda=$(node -p 'require("./package.json").dependencies["appium-webdriveragent"]')
          xcode=$(xcodebuild -version | awk '/Build version/ { print $3 }')
          echo "key=atl-runner-$wda-$xcode-$RUNNER_ARCH" >> "$GITHUB_OUTPUT"

      - name: Restore the XCTest runner
        id: restore
        uses: actions/cache/restore@v4
        with:
          path: ~/.atl/runner/*/Products
          key: ${{ steps.runner.outputs.key }}

      - run: npm run test:ios

      # A failed scenario should not cost the next run a build.
      - name: Save the XCTest runner
        if: ${{ !cancelled() && steps.restore.outputs.cache-hit != 'true' }}
        uses: actions/cache/save@v4
        with:
          path: ~/.atl/runner/*/Products
          key: ${{ steps.runner.outputs.key }}

      - name: Show the timings
        if: ${{ !cancelled() && hashFiles('atl-report/ios/timings.md') != '' }}
        run: cat atl-report/ios/timings.md >> "$GITHUB_STEP_SUMMARY"

      - name: Upload the logs, timings and screenshots
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: ios-report
          path: atl-report/ios
