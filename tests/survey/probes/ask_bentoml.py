"""The resources that a BentoML server counts as it starts, whether or not it will use a GPU."""

from bentoml._internal.resource import system_resources

print(len(system_resources()["nvidia.com/gpu"]), "GPUs")
