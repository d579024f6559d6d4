"""The GPUs whose energy a CodeCarbon tracker would count. The CPU's slow set-up is left out."""

from codecarbon import OfflineEmissionsTracker
from codecarbon.core.resource_tracker import ResourceTracker

tracker = OfflineEmissionsTracker(country_iso_code="FRA", output_methods=[], log_level="error")
ResourceTracker(tracker).set_GPU_tracking()
print(sum(len(gpus.gpu_ids) for gpus in tracker._hardware), "GPUs")
