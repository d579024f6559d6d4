cudart_SHARES := every_api runtime_api

# A statically linked runtime is redirected to this copy, which `missing:` cannot reach.
cudart_COPIES := libgpufault-cudart.so
