name: an override for SM 9, 10 and 12 runs there, and everything else falls back
matrix:
  include:
    - {gpu: h100, tensor: "gpu:0", kernel: triton}
    - {gpu: b200, tensor: "gpu:0", kernel: triton}
    - {gpu: rtx-5090, tensor: "gpu:0", kernel: triton}
    - {gpu: thor, tensor: "gpu:0", kernel: CUDA}
    - {gpu: a100, tensor: "gpu:0", kernel: CUDA}
    - {gpu: mi300x, tensor: "gpu:0", kernel: CUDA}
    - {gpu: h100, tensor: cpu, kernel: CUDA}
    - {gpu: h100, tensor: fake, kernel: CUDA}
    - {gpu: "h100:count=2", tensor: "gpu:1", kernel: CUDA}
    - {gpu: h100, fault: no-driver, tensor: "gpu:0", kernel: CUDA}
    - {gpu: h100, fault: gpu-lost, tensor: "gpu:0", kernel: CUDA}
    - {gpu: h100, fault: "cudaGetDevice:error=cudaErrorUnknown", tensor: "gpu:0", kernel: CUDA}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
  - const char *override(char *, const char *, const char *, const char *)
steps:
  - {call: implement, args: ["aten::relu", [CUDA], null], returns: ok}
  - {call: override, args: [triton, "aten::relu", CUDA, capable], returns: ok}
  - call: invoke
    args: ["aten::relu", ["${{ matrix.tensor }}"], null, false]
    returns: ${{ matrix.kernel }}(${{ matrix.tensor }})
---
name: the first true condition wins, and the mode decides the rest
matrix:
  include:
    - {backend: a, first: always, second: always, eager: ^a, compiling: ^a}
    - {backend: a, first: never, second: unconditional, eager: ^b, compiling: ^b}
    - {backend: a, first: never, second: never, eager: ^CUDA, compiling: ^NOT_IMPLEMENTED}
    - {backend: a, first: erring, second: always, eager: "^PRECONDITION.*condition broke", compiling: ^b}
    - {backend: broken, first: always, second: always, eager: kernel broke, compiling: kernel broke}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
  - const char *override(char *, const char *, const char *, const char *)
steps:
  - {call: override, args: ["${{ matrix.backend }}", "aten::f", CUDA, "${{ matrix.first }}"], returns: ok}
  - {call: override, args: [b, "aten::f", CUDA, "${{ matrix.second }}"], returns: ok}
  - {call: implement, args: ["aten::f", [CUDA], null], returns: ok}
  - {call: invoke, args: ["aten::f", [], null, false], returns: {match: "${{ matrix.eager }}"}}
  - {call: invoke, args: ["aten::f", [], null, true], returns: {match: "${{ matrix.compiling }}"}}
---
name: a wrong override is refused
matrix:
  include:
    - {op: "mine::f", key: CUDA, when: always, error: only aten}
    - {op: "aten::f", key: Meta, when: always, error: cannot be overridden}
    - {op: "aten::f", key: CompositeImplicitAutograd, when: always, error: cannot be overridden}
    - {op: "aten::f", key: CompositeExplicitAutograd, when: always, error: cannot be overridden}
    - {op: "aten::f", key: GPU, when: always, error: unknown dispatch key}
    - {op: "aten::f", key: CUDA, when: missing, error: needs a condition}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *override(char *, const char *, const char *, const char *)
steps:
  - call: override
    args: [a, "${{ matrix.op }}", "${{ matrix.key }}", "${{ matrix.when }}"]
    returns: {match: "^INVALID: .*${{ matrix.error }}"}
---
name: a disabled override is passed over, and comes back in its place
matrix:
  include:
    - {scope: backend, which: a, meanwhile: b()}
    - {scope: operator, which: "aten::f", meanwhile: CUDA()}
    - {scope: key, which: CUDA, meanwhile: CUDA()}
    - {scope: key, which: CPU, meanwhile: a()}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
  - const char *override(char *, const char *, const char *, const char *)
  - const char *set_enabled(const char *, const char *, bool)
steps:
  - {call: set_enabled, args: ["${{ matrix.scope }}", "${{ matrix.which }}", false], returns: ok}
  - {call: implement, args: ["aten::f", [CUDA], null], returns: ok}
  - {call: override, args: [a, "aten::f", CUDA, always], returns: ok}
  - {call: override, args: [b, "aten::f", CUDA, always], returns: ok}
  - {call: invoke, args: ["aten::f", [], null, false], returns: "${{ matrix.meanwhile }}"}
  - {call: set_enabled, args: ["${{ matrix.scope }}", "${{ matrix.which }}", true], returns: ok}
  - {call: invoke, args: ["aten::f", [], null, false], returns: a()}
  - {call: set_enabled, args: [key, GPU, true], returns: {match: unknown dispatch key}}
---
name: only a reorder function that succeeds changes the order
matrix:
  include:
    - {manner: swap, says: ok, winner: b()}
    - {manner: fail, says: failed, winner: a()}
    - {manner: lose, says: lost the override from a, winner: a()}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
  - const char *override(char *, const char *, const char *, const char *)
  - const char *reorder(const char *, const char *, char *)
steps:
  - {call: reorder, args: ["aten::f", CUDA, swap], returns: {match: ^NOT_FOUND}}
  - {call: reorder, args: ["aten::f", GPU, swap], returns: {match: ^INVALID}}
  - {call: implement, args: ["aten::f", [CUDA], null], returns: ok}
  - {call: override, args: [a, "aten::f", CUDA, always], returns: ok}
  - {call: override, args: [b, "aten::f", CUDA, always], returns: ok}
  - {call: reorder, args: ["aten::f", CUDA, "${{ matrix.manner }}"], returns: {match: "${{ matrix.says }}"}}
  - {call: invoke, args: ["aten::f", [], null, false], returns: "${{ matrix.winner }}"}
