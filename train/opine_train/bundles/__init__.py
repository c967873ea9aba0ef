"""Reading and writing bundles, and the ONNX graphs in them."""
