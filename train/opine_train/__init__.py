"""Trains opine's BDTF model and exports it as a bundle."""

import os

# ONNX Runtime reads this as it is imported, and sends telemetry without it.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
