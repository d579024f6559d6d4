# Four shards and one merged report. Copy this to .github/workflows/, and set the Actions variable
# GPUFAULT_REPOSITORY to the repository that you get gpufault from.
name: gpufault
on: [push, pull_request]
permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: make # whatever builds the code that the scenarios test
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.GPUFAULT_REPOSITORY }}
          path: .gpufault
      - uses: ./.gpufault
        with:
          scenarios: scenarios
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          report: shard
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard/results.json

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4 # the coverage pages show the sources
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.GPUFAULT_REPOSITORY }}
          path: .gpufault
      - uses: ./.gpufault
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: gpufault merge --report report shards/*
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report
