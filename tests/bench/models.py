"""What whole models cost: host memory for zeros and for 70 billion parameters, and a forward pass
with kernels skipped and with --compute.

Run with a function's name, it is that contestant, and prints its figures.
"""

import math
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

GPUFAULT = Path(os.environ.get("BUILD", "build")).resolve() / "bin/gpufault"
CACHE = Path(os.environ.get("CACHE") or Path.home() / ".cache/gpufault")
PYTHON = CACHE / "envs/torch/bin/python"
ZEROS = 64 << 30
TOKENS, FEW_TOKENS = 128, 8


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def zeros():
    import cupy

    cupy.zeros(1)
    before = peak()
    assert not cupy.zeros(ZEROS, cupy.uint8)[-4:].get().any()
    print(peak() - before)


def llama():
    """The shape of Llama 3's 70B, with its layers spread over the GPUs."""
    import torch
    from torch.utils._pytree import tree_map_only
    from transformers import LlamaConfig, LlamaForCausalLM

    def move_inputs(module, *inputs):
        device = next(module.parameters()).device
        return tree_map_only(torch.Tensor, lambda tensor: tensor.to(device), inputs)

    config = LlamaConfig(
        vocab_size=128256,
        hidden_size=8192,
        intermediate_size=28672,
        num_hidden_layers=80,
        num_attention_heads=64,
        num_key_value_heads=8,
    )
    with torch.device("meta"):
        model = LlamaForCausalLM(config).bfloat16()
    body = model.model
    parts = [body.embed_tokens, *body.layers, body.norm, model.lm_head]
    body.rotary_emb.to_empty(device=0)
    for number, part in enumerate(parts):
        part.to_empty(device=number * torch.cuda.device_count() // len(parts))
        part.register_forward_pre_hook(move_inputs, with_kwargs=True)
        for parameter in part.parameters():
            torch.nn.init.normal_(parameter)
    with torch.no_grad():
        logits = model(torch.ones(1, TOKENS, dtype=torch.long, device=0)).logits
    assert logits.shape == (1, TOKENS, config.vocab_size) and logits.device.index == 7
    print(model.num_parameters(), peak())


def distilgpt2(length=TOKENS):
    import torch
    from transformers import AutoModelForCausalLM

    device = "cuda" if torch.cuda.is_available() else "cpu"
    model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2").to(device)
    tokens = torch.arange(length, device=device)[None]
    times = []
    with torch.no_grad():
        for _ in range(10):
            start = time.perf_counter()
            logits = model(tokens).logits[0, -1].cpu()
            times.append(time.perf_counter() - start)
    print(min(times), peak(), logits.sum().item())


def short_distilgpt2():
    distilgpt2(FEW_TOKENS)


def figures(contestant, gpu=None, kernels="--allow=skipped-kernel"):
    run = [GPUFAULT, "run", "--gpu", gpu, kernels, "--deny", "not-modelled"]
    command = [*([*run, "--"] if gpu else []), PYTHON, __file__, contestant.__name__]
    quiet = {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
    no_gpu = {} if gpu else {"CUDA_VISIBLE_DEVICES": ""}
    return map(float, subprocess.check_output(command, env=os.environ | quiet | no_gpu).split())


def compare_computed(contestant, length):
    seconds, memory, total = figures(contestant, "h100", "--compute")
    cpu_seconds, cpu_memory, cpu_total = figures(contestant)
    assert math.isclose(total, cpu_total, rel_tol=1e-5), (total, cpu_total)
    print(
        f"with --compute, of {length} tokens: {seconds / cpu_seconds:.2f} x the time"
        f" ({seconds * 1000:.0f} and {cpu_seconds * 1000:.0f} ms), {memory / cpu_memory:.2f} x"
        f" the memory ({memory / 1e6:.0f} and {cpu_memory / 1e6:.0f} MB)"
    )


def main():
    (grown,) = figures(zeros, "h100")
    print(f"{ZEROS >> 30} GiB of zeros on the device: {grown / 1e6:.1f} MB of the host's memory")
    parameters, used = figures(llama, "h100:count=8")
    print(f"a forward pass of {parameters / 1e9:.1f} billion parameters: {used / 1e9:.2f} GB")
    (faked, *_), (cpu, *_) = figures(distilgpt2, "h100"), figures(distilgpt2)
    print(
        f"distilgpt2's forward pass to the CPU's: {faked / cpu:.2f} x"
        f" ({faked * 1000:.1f} and {cpu * 1000:.0f} ms)"
    )
    compare_computed(distilgpt2, TOKENS)
    compare_computed(short_distilgpt2, FEW_TOKENS)


if __name__ == "__main__":
    if sys.argv[1:]:
        globals()[sys.argv[1]]()
    elif PYTHON.exists():
        main()
    else:
        print("whole models: not measured; run `make frameworks-env` first")
