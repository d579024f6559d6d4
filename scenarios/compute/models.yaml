# The models are 400 MB from the Hugging Face hub.
name: real models answer as on the CPU
requires: [transformers, torch]
compute: true
matrix:
  include:
    - {gpu: h100, any_image: false}
    - {gpu: thor, any_image: true}
timeout: 300
env: {HF_HUB_DISABLE_TELEMETRY: "1", HF_HUB_DISABLE_PROGRESS_BARS: "1", HF_DEACTIVATE_ASYNC_LOAD: "1"}
setup: from real_models import generate, top_five
steps:
  - python: generate("cuda") == generate("cpu")
    returns: true
    calls: {cublas*: 1+}
  - python: generate("cuda", num_beams=2) == generate("cpu", num_beams=2)
    returns: true
  - python: top_five("cuda") == top_five("cpu")
    returns: true
    calls: {cudnnBackendExecute: 1+}
