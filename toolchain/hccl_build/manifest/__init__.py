"""From CANN's XML manifests to one plan of what is installed where. Knows nothing of kernels."""
