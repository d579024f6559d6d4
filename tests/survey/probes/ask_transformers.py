"""What a Trainer asks as its arguments are made."""

from transformers import TrainingArguments
from transformers.utils import is_torch_bf16_gpu_available, is_torch_tf32_available

arguments = TrainingArguments(report_to="none")
precisions = is_torch_bf16_gpu_available(), is_torch_tf32_available()
print(arguments.n_gpu, "GPUs:", arguments.device, *precisions)
