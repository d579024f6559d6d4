name: hip-python sees each AMD machine, allocates and copies
requires: [hip-python==7.1.1.562.43]
hip: "7.1"
matrix:
  include:
    - {gpu: mi250x, want: [[gfx90a, 9, 0]]}
    - {gpu: mi300x+rx-7900-xtx, want: [[gfx942, 9, 4], [gfx1100, 11, 0]]}
setup: |
  from hip import hip

  def describe(device):
      found = hip.hipDeviceProp_t()
      hip.hipGetDeviceProperties(found, device)
      return found.gcnArchName.decode().split(":")[0], found.major, found.minor
steps:
  - python: '[describe(device) for device in range(hip.hipGetDeviceCount()[1])]'
    returns: ${{ matrix.want }}
  - python: |
      _, memory = hip.hipMalloc(3)
      text = bytearray(3)
      hip.hipMemcpyHtoD(memory, bytearray(b"abc"), 3)
      hip.hipMemcpyDtoH(text, memory, 3)
      text.decode()
    returns: abc
---
name: hip-python names each fault
requires: [hip-python==7.1.1.562.43]
hip: "7.1"
matrix:
  include:
    - {gpu: thor, want: hipErrorNoDevice}
    - {gpu: mi300x, fault: no-gpu, want: hipErrorNoDevice}
    - {gpu: mi300x, fault: no-driver, want: hipErrorNoDevice}
    - {gpu: mi300x, fault: gpu-lost, want: hipErrorUnknown}
    - {gpu: mi300x, fault: ecc-error, want: hipErrorECCNotCorrectable}
    - {gpu: mi300x, fault: out-of-memory, want: hipErrorOutOfMemory}
    - {gpu: mi300x, fault: device-busy, want: hipErrorOutOfMemory}
setup: from hip import hip
steps:
  - python: hip.hipMalloc(1)[0].name
    returns: ${{ matrix.want }}
