name: gpufault
description: Test on GPU machines that aren't there, healthy and broken. Needs no GPU.
branding: {icon: cpu, color: red}

inputs:
  scenarios:
    description: Scenario files and folders, one a line. Without any, only puts gpufault on PATH.
    default: ""
  report:
    description: The folder for results.json, junit.xml and index.html.
    default: gpufault-report
  baseline:
    description: The folder of an earlier report, whose findings do not fail the step.
    default: ""
  shard:
    description: Run only shard I/N of the cases.
    default: ""
  coverage:
    description: The folder of a build that gcc or Clang made for coverage.
    default: ""
  coverage-python:
    description: A file or folder of Python sources to measure.
    default: ""
  fail-under:
    description: Fail if less than this percentage of the lines is covered.
    default: ""
  python:
    description: The interpreter for python steps.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
      env:
        INPUT_SCENARIOS: ${{ inputs.scenarios }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
        INPUT_COVERAGE_PYTHON: ${{ inputs.coverage-python }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_PYTHON: ${{ inputs.python }}
