setup: import torch
requires: [torch>=2, ./app]
interpreter: venv/bin/python
timeout: 2.5
steps:
  - &first {python: f(), returns: [1, -0.5, null, {a: "it's"}]}
  - *first
  - {python: g(), raises: a.Error, match: lost}
---
driver: 12.4
gpu: t4
env: {A: "", B: null}
xfail: {reason: a bug, match: SIGSEGV}
steps:
  - {run: [./app, --list], exit: [1, SIGABRT], stderr: no device, on_fault: [{exit: any}, {stdout: cpu}]}
