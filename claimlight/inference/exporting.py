"""Export one model or vocabulary into a folder. `export_cache.py` runs it as a child."""

import json
import os
import sys
import warnings
from pathlib import Path
from threading import Thread

from claimlight.errors import ClaimlightError, InputError
from claimlight.inference.hub import Pretrained, model_folder
from claimlight.inference.spec import ModelSpec


def export_vocabulary(base: Pretrained, folder: Path) -> None:
    """Save the tokenizer as transformers builds it, which may differ from its tokenizer.json."""
    from claimlight.inference.torch_loading import load_tokenizer

    tokenizer = load_tokenizer(base)
    special = [getattr(tokenizer, f"{name}_token_id") for name in ("cls", "sep", "pad", "mask")]
    if None in special:
        raise InputError(f"{base.name} is not a BERT-family model")
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    facts = {"special": special, "longest": min(tokenizer.model_max_length, 512) - 2}
    (folder / "facts.json").write_text(json.dumps(facts))


def export_model(spec: ModelSpec, folder: Path) -> None:
    """Export to ONNX: in 8 bits if that keeps torch's answers, and otherwise at full precision."""
    import numpy as np
    import torch

    from claimlight.inference.model import Model, padded_batch
    from claimlight.inference.networks import build
    from claimlight.inference.onnx_runner import NETWORK_FILE, VECTORS_FILE, OnnxRunner
    from claimlight.inference.quantising import quantise
    from claimlight.inference.torch_runner import TorchRunner
    from claimlight.inference.vocabulary import load_vocabulary

    vocabulary, network = load_vocabulary(spec.base), build(spec)
    typical, held_out = network.parity.samples(vocabulary)
    expected = Model(vocabulary, TorchRunner(network))(held_out)
    np.save(folder / VECTORS_FILE, network.lookup.weight.half().numpy())

    def inputs(rows: list[list[int]]) -> tuple[torch.Tensor, ...]:
        ids, mask = map(torch.from_numpy, padded_batch(vocabulary, rows))
        return network.lookup(ids), mask

    quantise(network, [inputs([row]) for row in typical])
    for precision in ("int8", "fp32"):
        torch.onnx.export(
            network if precision == "int8" else build(spec),
            inputs([typical[0][:3], typical[1][:5]]),
            folder / NETWORK_FILE,
            input_names=["vectors", "mask"],
            dynamic_axes={name: {0: "rows", 1: "pieces"} for name in ("vectors", "mask")},
            opset_version=20,
            # The newer exporter takes several times as long.
            dynamo=False,
        )
        actual = Model(vocabulary, OnnxRunner(folder))(held_out)
        share = network.parity.error(expected, actual)
        if share <= 1:
            report = {"precision": precision, "share_of_allowed_difference": round(share, 2)}
            (folder / "parity.json").write_text(json.dumps(report))
            return
        print(f"In {precision}, the {spec.job} differs from torch", file=sys.stderr)
    raise ClaimlightError("its export differs from torch; set CLAIMLIGHT_RUNTIME=torch")


def main(job: str, folder: str, name: str, revision: str, adapter: str) -> int:
    Thread(target=_exit_with_parent, daemon=True).start()
    warnings.simplefilter("ignore")
    base = Pretrained(name, revision or None)
    try:
        if job == "vocabulary":
            export_vocabulary(base, Path(folder))
        else:
            spec = ModelSpec(job, base, Path(adapter) if adapter else None)
            export_model(spec, Path(folder))
    # Whatever the cause, the parent reports it in one line.
    except Exception as error:
        print(str(error).strip().partition("\n")[0] or type(error).__name__)
        if not isinstance(error, ClaimlightError):
            print(f"(Is the disk full, or {model_folder(base)} damaged?)")
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130
    return 0


def _exit_with_parent() -> None:
    """Exit when standard input closes, which it does however the parent ends."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
