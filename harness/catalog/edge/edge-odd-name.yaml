summary: "A name of 95 bytes, with a comma, quotes, a slash, markup and letters beyond ASCII"
# No longer, since NVML's header promises that a name fits in 96 bytes.
gpu: >-
  h100:name=NVIDIA® Made-Up O'Name\x2c "Édition 图形" 100%s A/B\x5cC <R&D> [rev\x3a 2] | Max-Q (Engineering Lab)
