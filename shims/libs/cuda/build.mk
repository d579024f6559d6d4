cuda_SHARES := every_api driver_api
