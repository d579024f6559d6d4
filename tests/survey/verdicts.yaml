# What each finding was judged to be; the verdicts are model-labelled. `where` matches "REPORT: CASE",
# and `what` the symptom. A `bug` names its scenario, and `reported` a public report.
"*":
  - where: edge-non-utf8-name
    what: UnicodeDecodeError
    unproven: no product has such a name
  - where: ^faults.*\[(nano|tx2|xavier)-none
    what: finds no GPU
    intended: these Jetsons have no NVML, and are too old for CUDA 12

bentoml:
  - where: driver-mismatch|unknown-error|no-permission
    what: NVMLError_(LibRmVersionMismatch|Unknown|NoPermission)
    bug: bentoml-driver-mismatch

gputil:
  - where: no-gpu|no-nvml|no-permission|driver-mismatch|unknown-error|gpu-lost
    what: invalid literal for int
    reported: https://github.com/anderskm/gputil/issues/55
