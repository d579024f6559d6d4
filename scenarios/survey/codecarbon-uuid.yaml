name: CodeCarbon counts the energy of the GPU in CUDA_VISIBLE_DEVICES
matrix:
  include:
    - by: uuid
      xfail:
        reason: 'lstrip("MIG-") takes the G off GPU-, so no UUID matches'
        match: expected \[1\], got \[\]
    - by: index
gpu: h100:count=2
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: codecarbon>=3.3.3
setup: import os, subprocess
steps:
  - python: |
      query = ["nvidia-smi", "--id=1", "--query-gpu=${{ matrix.by }}", "--format=csv,noheader"]
      os.environ["CUDA_VISIBLE_DEVICES"] = subprocess.check_output(query, text=True).strip()
      from codecarbon import OfflineEmissionsTracker
      from codecarbon.core.resource_tracker import ResourceTracker
      tracker = OfflineEmissionsTracker(country_iso_code="FRA", output_methods=[])
      ResourceTracker(tracker).set_GPU_tracking()
      tracker._hardware[0].gpu_ids
    returns: [1]
