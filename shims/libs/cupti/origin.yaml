packages:
  nvidia-cuda-cupti-cu12: [12.0.146, 12.1.105, 12.2.142, 12.3.101, 12.4.127, 12.5.82, 12.6.80, 12.8.90, 12.9.79]
  nvidia-cuda-cupti: [13.0.85, 13.1.115, 13.2.86, 13.3.75, 13.4.92, 13.5.76]
headers: [cupti.h, cupti_pcsampling.h, cupti_pmsampling.h, cupti_profiler_target.h, cupti_range_profiler.h,
          cupti_sass_metrics.h, cupti_target.h]
status: CUptiResult
