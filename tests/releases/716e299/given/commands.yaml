# What the release is asked, in this folder. Each profile is what its command prints.
profiles:
  shown.yaml: gpufault show a100:mig=1g.10gb:count=2+mi210
  imported.yaml: gpufault import report.txt
  captured.yaml: gpufault run --gpu thor -- gpufault capture
test: gpufault test --coverage . scenarios.yaml
compile:
  - devcap compile scale.cu -DBY=3 --arch 90
  - devcap compile scale.cu -DBY=4 --arch compute_80
program:
  - env CUDA_DEVICE_ORDER=PCI_BUS_ID gpufault run --gpu t4+h100:name=One:memory=8GiB:multiProcessorCount=100 -- ./program
  - gpufault run --gpu mi300x:count=2:name=Other:memory=16GiB:multiProcessorCount=304 -- ./program
