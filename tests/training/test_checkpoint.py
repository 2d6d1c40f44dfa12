"""The loss scaler of an fp16 run, with the CPU's scaler in place of a GPU's."""

import pytest
import torch
from claimlight.training import loop
from claimlight.training.recipe import Schedule

RECIPE = Schedule(checkpoint_every=4)


def run(out, scaled=True, stop_at=None):
    """Train ten steps, of which the second overflows, and give the scaler's state at the end."""
    accelerator = loop.new_accelerator(RECIPE)
    if scaled:
        accelerator.scaler = torch.amp.GradScaler(accelerator.device.type, growth_interval=3)
    network = torch.nn.Linear(2, 1).to(accelerator.device)
    optimizer = torch.optim.AdamW(network.parameters())

    def loss_on(model, number):
        if number == stop_at:
            raise KeyboardInterrupt
        return model.weight.sum() * (torch.inf if number == 1 else 1)

    losses = loop.optimise(accelerator, network, optimizer, loss_on, 10, RECIPE, [], out)
    return len(losses), accelerator.scaler.state_dict() if scaled else None


def test_a_resumed_run_scales_its_loss_as_an_unbroken_one_does(tmp_path):
    _, unbroken = run(tmp_path / "unbroken")
    assert (unbroken["scale"], unbroken["_growth_tracker"]) == (2**17, 2)
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "resumed", stop_at=4)
    assert run(tmp_path / "resumed") == (6, unbroken)


@pytest.mark.parametrize("saved_with_one", [False, True])
def test_a_checkpoint_resumes_whether_or_not_it_holds_a_scaler(tmp_path, saved_with_one):
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path, scaled=saved_with_one, stop_at=4)
    assert run(tmp_path, scaled=not saved_with_one)[0] == 6
