/* Includes every function's row. The includer defines ROW(api, name, base, plain, since, until,
 * version, role, words, parameters, errors), and may set ROWS_OF to take one API's rows only.
 *
 *   base        the name whose handler serves this one, if it has none of its own
 *   plain       the name by which rules know it
 *   since/until the releases that export it; 0 for "always"
 *   version     the symbol version, where that is not the soname
 *   words       NARROW fits in six registers; WIDE does not; OWN is exported by the front itself
 *   parameters  enum api_kind, without API_; OUT(size) is a struct
 *   errors      what it can plausibly return
 *
 * In the other tables, since and until are the releases that know the row. */

#define FUNCTION(name, ...) ROW(ROW_API, name, name, name, __VA_ARGS__)
#define VARIANT(...) ROW(ROW_API, __VA_ARGS__)

#if !defined ROWS_OF || ROWS_OF == 0
#define ROW_API API_CUDART
#include "shims/libs/cudart/functions.def"
#undef ROW_API
#endif
#if !defined ROWS_OF || ROWS_OF == 1
#define ROW_API API_CUDA
#include "shims/libs/cuda/functions.def"
#undef ROW_API
#endif
#if !defined ROWS_OF || ROWS_OF == 2
#define ROW_API API_NVML
#include "shims/libs/nvml/functions.def"
#undef ROW_API
#endif
#if !defined ROWS_OF || ROWS_OF == 3
#define ROW_API API_HIP
#include "shims/libs/hip/functions.def"
#undef ROW_API
#endif

#undef FUNCTION
#undef VARIANT
#undef ROW
