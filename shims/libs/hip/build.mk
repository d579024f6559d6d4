hip_SHARES := every_api runtime_api driver_api
