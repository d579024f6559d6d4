/* What the files of libcudart share. */
#pragma once

#include "shims/libs/shared/runtime_api/runtime.h"

/* The release that this runtime reports. */
int cudart_release(void);
