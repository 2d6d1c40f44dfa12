"""Running the models: through ONNX Runtime on a CPU, and through torch on a GPU."""
