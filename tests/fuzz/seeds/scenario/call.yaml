version: 1
name: calls on ${{ matrix.gpu }}
matrix:
  gpu: [thor, "h100:count=2+t4"]
  want: [true, false]
  exclude: [{gpu: thor, want: true}]
  include: [{gpu: mi300x, want: false, hip: 6.3}]
library: ${{ env.BUILD || '.' }}/libprobe.so
declare:
  - bool device_ok(int, const int *, size_t)
  - const char *name(char *, void **, const char **, double)
sweep: true
allow: [pending-error]
steps:
  - call: device_ok
    args: [0, [9, 10, 12], 3]
    returns: ${{ matrix.want }}
    save: ok
    calls: {cudaGet*: 1..3}
    on_fault: {returns: false}
  - fault: [gpu-lost, "cudaMalloc:error=2:when=2+"]
  - call: name
    args: [{out: text, size: 64}, {out: handle}, [a, b], 0.5]
    returns: {match: ^NV}
    outputs: {text: unknown, handle: {not: null}}
  - {call: device_ok, args: [{ref: ok}, null, 0]}
