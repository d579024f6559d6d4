"""distilgpt2 and ResNet-18, loaded once on the CPU."""

import torch
from transformers import AutoModelForCausalLM, AutoModelForImageClassification, AutoTokenizer

GPT2 = "distilbert/distilgpt2"
gpt2 = AutoModelForCausalLM.from_pretrained(GPT2)
prompt = AutoTokenizer.from_pretrained(GPT2)("The capital of France is", return_tensors="pt")
resnet = AutoModelForImageClassification.from_pretrained("microsoft/resnet-18")


def generate(device: str, num_beams: int = 1) -> list[int]:
    tokens = gpt2.to(device).generate(**prompt.to(device), max_new_tokens=8, num_beams=num_beams)
    assert tokens.device.type == device and tokens.shape[1] == prompt.input_ids.shape[1] + 8
    return list(tokens[0].tolist())


def top_five(device: str) -> list[int]:
    """The classes of a picture of coloured rings."""
    axis = torch.linspace(-1, 1, 224, device=device)
    rates = torch.tensor([20, 25, 30], device=device)[:, None, None]
    picture = (rates * torch.hypot(axis, axis[:, None])).sin()
    with torch.no_grad():
        return list(resnet.to(device)(picture[None]).logits[0].topk(5).indices.tolist())
