"""GPUtil's list of GPUs."""

import GPUtil

print(len(GPUtil.getGPUs()), "GPUs")
