"""The choice of device, with a stand-in for the GPU, and checkpoints in half precision."""

import shutil
import warnings

import pytest
import torch
from claimlight.training import loop
from claimlight.training.classifier.plain import train_plain
from claimlight.training.recipe import PlainRecipe, Schedule
from safetensors.torch import load_file
from transformers import AutoModelForMaskedLM, AutoModelForSequenceClassification

from claimlight.inference.hub import Pretrained
from claimlight.inference.model import chosen_runtime
from claimlight.inference.torch_loading import best_device, load_encoder, load_model
from claimlight.probe.hugging_face import HuggingFaceVictim


@pytest.fixture
def gpu(monkeypatch):
    """A CUDA build of torch beside a working GPU, whose sums the CPU does."""
    ones = torch.ones
    for name in ("CLAIMLIGHT_RUNTIME", "CUDA_VISIBLE_DEVICES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(shutil, "which", lambda name: name)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", lambda *shape, device: ones(*shape))
    monkeypatch.setattr(loop, "Accelerator", dict)
    best_device.cache_clear()
    yield monkeypatch
    best_device.cache_clear()


def choices():
    return best_device(), chosen_runtime(), loop.new_accelerator(Schedule())["cpu"]


def too_old(*shape, device):
    warnings.warn("This GPU is of CUDA capability 6.1.\nInstall another build.", stacklevel=1)
    raise RuntimeError("CUDA error: no kernel image is available\nFor debugging, set a variable")


def old_driver():
    warnings.warn("CUDA initialization: the driver is too old\nPlease update it", stacklevel=1)
    return False


def test_a_working_gpu_is_used(gpu, caplog):
    assert (choices(), caplog.messages) == (("cuda", "torch", False), [])


@pytest.mark.parametrize(
    ("name", "stand_in", "cause"),
    [
        ("torch.ones", too_old, "no kernel image is available"),
        ("torch.cuda.is_available", old_driver, "the driver is too old"),
        ("torch.cuda.is_available", lambda: False, "the driver shows none"),
    ],
)
def test_a_gpu_that_cannot_be_used_gives_way_to_the_cpu_in_one_line(
    gpu, caplog, recwarn, name, stand_in, cause
):
    gpu.setattr(name, stand_in)
    assert choices() == ("cpu", "onnx", True)
    (line,) = caplog.messages
    assert line.startswith("Using the CPU") and line.endswith(cause)
    assert not recwarn


def test_nothing_is_said_of_a_hidden_or_absent_gpu(gpu, caplog):
    gpu.setattr(torch.cuda, "is_available", lambda: False)
    gpu.setenv("CUDA_VISIBLE_DEVICES", "")
    assert best_device() == "cpu"
    best_device.cache_clear()
    gpu.delenv("CUDA_VISIBLE_DEVICES")
    gpu.setattr(shutil, "which", lambda name: None)
    assert (best_device(), caplog.messages) == ("cpu", [])


@pytest.fixture(params=[torch.float16, torch.bfloat16], ids=str)
def halved(request, tiny_bert, tmp_path):
    def save(kind):
        folder = shutil.copytree(tiny_bert, tmp_path / "half")
        kind.from_pretrained(tiny_bert).to(request.param).save_pretrained(folder)
        assert dtypes(load_file(folder / "model.safetensors").values()) == {request.param}
        return str(folder)

    return save


def dtypes(tensors):
    return {tensor.dtype for tensor in tensors}


def test_a_half_precision_base_is_loaded_and_trained_in_full_precision(halved, tmp_path):
    base = halved(AutoModelForMaskedLM)
    for model in load_model(AutoModelForMaskedLM, Pretrained(base)), load_encoder(Pretrained(base)):
        assert dtypes(model.parameters()) == {torch.float32}
    recipe = PlainRecipe(base=base, frozen_layers=0, learning_rate=0.01, batch_pieces=32)
    examples = [("miracle cure", "fake"), ("ministry report", "real")] * 60
    losses = train_plain(recipe, examples, tmp_path / "out")
    assert losses[-1] < 0.8 * losses[0]
    assert dtypes(load_file(tmp_path / "out" / "model.safetensors").values()) == {torch.float32}


def test_a_half_precision_victim_is_loaded_in_full_precision(halved):
    victim = HuggingFaceVictim(halved(AutoModelForSequenceClassification))
    assert dtypes(victim._model.parameters()) == {torch.float32}
