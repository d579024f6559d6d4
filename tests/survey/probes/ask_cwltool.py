"""Whether cwltool would run a step that requires CUDA 11 and one GPU."""

from cwltool.cuda import cuda_check

print(cuda_check({"cudaVersionMin": "11.0"}, 1), "GPUs")
