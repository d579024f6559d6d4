name: keys are chosen by priority
matrix:
  include:
    - {keys: [CUDA, BackendSelect, CatchAll, CPU], chosen: ^CPU}
    - {keys: [CUDA, CatchAll, BackendSelect], chosen: ^BackendSelect}
    - {keys: [CUDA, XPU, CatchAll], chosen: ^CatchAll}
    - {keys: [CUDA], chosen: ^CUDA}
    - {keys: [XPU, CUDA], chosen: "^INVALID: .*ambiguous.*CUDA, XPU"}
    - {keys: [], chosen: "^NOT_FOUND: .*no implementation"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
  - const char *resolve(const char *)
steps:
  - {call: resolve, args: ["ns::f"], returns: "NOT_FOUND: unknown operator ns::f"}
  - {call: define, args: ["ns::f(Tensor x) -> str"], returns: ok}
  - {call: implement, args: ["ns::f", "${{ matrix.keys }}", null], returns: ok}
  - {call: resolve, args: ["ns::f"], returns: {match: "${{ matrix.chosen }}"}}
---
name: the devices of the arguments play no part, but a call may name its key
gpu: h100
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
steps:
  - {call: implement, args: [f, [CPU, CUDA], null], returns: ok}
  - {call: invoke, args: [f, ["gpu:0"], null, false], returns: "CPU(gpu:0)", calls: {"*": 0}}
  - {call: invoke, args: [f, [cpu], CUDA, false], returns: CUDA(cpu)}
  - {call: invoke, args: [f, [], XPU, false], returns: "PRECONDITION: calling f: no implementation for XPU"}
  - {call: invoke, args: [f, [], Cuda, false], returns: {match: unknown dispatch key}}
  - {call: implement, args: [f, [Cuda], null], returns: {match: "^INVALID: unknown dispatch key"}}
---
name: a schema binds to earlier and later kernels, and repeats replace
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
steps:
  - {call: implement, args: [f.out, [CPU], first], returns: ok}
  - {call: invoke, args: [f.out, [], null, false], returns: first()}
  - {call: define, args: ["f.out(int x=1) -> str"], returns: ok}
  - {call: invoke, args: [f.out, [], null, false], returns: first(1)}
  - {call: implement, args: [f.out, [CPU], second], returns: ok}
  - {call: define, args: ["f.out(int x=2) -> str"], returns: ok}
  - {call: invoke, args: [f.out, [], null, false], returns: second(2)}
  - {call: invoke, args: [f, [], null, false], returns: "PRECONDITION: calling f: unknown operator f"}
---
name: the name is all that precedes the parenthesis, untrimmed
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *define(const char *)", "const char *resolve(const char *)"]
steps:
  - {call: define, args: ["f () -> ()"], returns: ok}
  - {call: resolve, args: [f], returns: {match: unknown operator}}
  - {call: resolve, args: ["f "], returns: {match: no implementation}}
---
name: a kernel that fails has no fallback
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
steps:
  - {call: implement, args: [f, [CatchAll], null], returns: ok}
  - {call: implement, args: [f, [CPU], broken], returns: ok}
  - {call: invoke, args: [f, [], null, false], returns: "PRECONDITION: calling f: the kernel broke"}
