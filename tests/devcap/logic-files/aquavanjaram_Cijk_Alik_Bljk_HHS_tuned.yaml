MinimumRequiredVersion: 4.33.0
ScheduleName: aquavanjaram
ArchitectureName: gfx942
CUCount: null
DeviceNames: [Device 74a1]
ProblemType: {DataType: 4, ComputeDataType: 0, Batched: true, TransposeA: true, TransposeB: false}
DefaultSolution: {SolutionNameMin: tuned_exactly}
Solutions:
- {SolutionIndex: 0}
IndexOrder: [2, 3, 0, 1]
ExactLogic:
- [[1024, 1024, 1, 1024, 1024, 1024, 1024, 1024], [0, 410.5]]
RangeLogic: null
LibraryType: Equality
