"""What faster-whisper's `device="auto"` asks of CTranslate2."""

import ctranslate2

count = ctranslate2.get_cuda_device_count()
print(count, "GPUs:", *sorted(ctranslate2.get_supported_compute_types("cuda") if count else []))
