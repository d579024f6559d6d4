name: a call fills defaults and checks its arguments in order
matrix:
  include:
    - {args: ["5"], gives: 'CPU\(5, 1, 2\)'}
    - {args: [z=7, x=5], gives: 'CPU\(5, 1, 7\)'}
    - {args: ["5", "6", z=7], gives: 'CPU\(5, 6, 7\)'}
    - {args: ["5", "6", "7", "8", w=1], gives: too many positional}
    - {args: ["5", "6", "7", w=1], gives: keyword-only argument `z`}
    - {args: ["5", x=9, w=1], gives: unknown keyword `w`}
    - {args: [y=1, y=2], gives: two values for `y`}
    - {args: ["5", x=9], gives: two values for `x`}
    - {args: ["y='a'"], gives: missing the required argument `x`}
    - {args: ["1.5"], gives: "`x` must be int, not a float"}
    - {args: ["?"], gives: unsupported kind}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
steps:
  - {call: define, args: ["f(int x, int y=1, *, int z=2) -> str"], returns: ok}
  - {call: implement, args: [f, [CPU], null], returns: ok}
  - call: invoke
    args: [f, "${{ matrix.args }}", null, false]
    returns: {match: "^(PRECONDITION: calling f: .*)?${{ matrix.gives }}"}
---
name: a type takes one value and refuses another
matrix:
  include:
    - {type: Tensor, good: cpu, seen: cpu, bad: None}
    - {type: "Tensor(a!)?", good: None, seen: None, bad: "1"}
    - {type: int, good: dtype, seen: dtype, bad: "true"}
    - {type: float, good: "2", seen: "2.0", bad: "'2'"}
    - {type: bool, good: "true", seen: "true", bad: "1"}
    - {type: str, good: "'a'", seen: "'a'", bad: cpu}
    - {type: Device, good: "'cuda'", seen: "'cuda'", bad: "0"}
    - {type: Scalar, good: "1.5", seen: "1.5", bad: cpu}
    - {type: NoneType, good: None, seen: None, bad: "0"}
    - {type: "int[2]", good: "[1 2]", seen: "[1 2]", bad: "[1 2 3]"}
    - {type: "int[2]?", good: "3", seen: "3", bad: "1.5"}
    - {type: "(int, str)", good: "[1 'a']", seen: "[1 'a']", bad: "[1 2]"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
steps:
  - {call: define, args: ["f(${{ matrix.type }} x) -> str"], returns: ok}
  - {call: implement, args: [f, [CPU], null], returns: ok}
  - {call: invoke, args: [f, ["${{ matrix.good }}"], null, false], returns: "CPU(${{ matrix.seen }})"}
  - {call: invoke, args: [f, ["${{ matrix.bad }}"], null, false], returns: {match: "`x` must be"}}
---
name: defaults and further arguments reach the kernel
matrix:
  include:
    - {schema: "f(int? a=None, bool b=false, int c=-3, float d=.5e1) -> ()", args: [], gives: "CPU(None, false, -3, 5.0)"}
    - {schema: 'f(str a="x\"y", string b=mean) -> ()', args: [], gives: "CPU('x\"y', 'mean')"}
    - {schema: "f(int a, ...) -> ...", args: ["1", cpu, "true"], gives: "CPU(1, cpu, true)"}
    - {schema: f, args: ["1", "2"], gives: "CPU(1, 2)"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare:
  - const char *define(const char *)
  - const char *implement(const char *, const char **, char *)
  - const char *invoke(const char *, const char **, const char *, bool)
steps:
  - {call: define, args: ["${{ matrix.schema }}"], returns: ok}
  - {call: implement, args: [f, [CPU], null], returns: ok}
  - {call: invoke, args: [f, "${{ matrix.args }}", null, false], returns: "${{ matrix.gives }}"}
---
name: zip pairs what is given and fills nothing
matrix:
  include:
    - {args: ["5"], pairs: "x:5 -> 0"}
    - {args: [x=5], pairs: "x:5 -> 0"}
    - {args: ["5", z=7], pairs: "x:5 z:7 -> 0"}
    - {args: ["5", "6", "7"], pairs: "x:5 y:6 -> 0"}
    - {args: ["5", x=9], pairs: "x:5 -> 0"}
    - {args: ["5", w=9], pairs: "x:5 -> 0"}
    - {args: ["5", "6", "7", "8"], pairs: "INVALID: 4 values for the 3 parameters of f"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *zip(const char *, const char **)"]
steps:
  - {call: zip, args: ["f(int x, int y=1, *, int z=2) -> ()", "${{ matrix.args }}"], returns: "${{ matrix.pairs }}"}
