summary: "The toolkit's stub libraries stand where the driver should be"
order: 30
stubs: true
absent: [module]
init: {cuda: CUDA_ERROR_STUB_LIBRARY, hip: hipErrorNoDevice, nvml: NVML_ERROR_DRIVER_NOT_LOADED}
rank: 20
# On one H100: the first error that a program meets, and the exit status. null is absent.
shows: {cudart: 34, nvml: 9, nvidia-smi: null}
