"""Fetch, export and run the models: in ONNX Runtime on a CPU, and in torch on a GPU."""
