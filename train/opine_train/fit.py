"""The training loop. It saves after every epoch, and resumes from what it saved."""

import logging
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from tqdm import tqdm

from .batches import Example, Inputs, by_length, make_examples
from .encoding import Encoder
from .loss import loss
from .model import BDTF
from .predict import predict
from .recipe import Recipe
from .scores import best_threshold, score
from .settings import Schedule

log = logging.getLogger(__name__)


def fit(model: BDTF, encoder: Encoder, recipe: Recipe, schedule: Schedule, state: Path) -> None:
    """Train model in place, leaving it on the CPU and ready to predict."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.set_flush_denormal(True)
    model.to(device)
    if schedule.frozen_layers:
        frozen = ("embeddings.", *(f"encoder.layer.{i}." for i in range(schedule.frozen_layers)))
        for name, parameter in model.encoder.named_parameters():
            if name.startswith(frozen):
                parameter.requires_grad_(False)
    head = [p for name, p in model.named_parameters() if not name.startswith("encoder.")]
    body = [p for p in model.encoder.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": head}], fused=True)
    settings = asdict(schedule) | asdict(model.sizes)

    done = 0
    if state.exists():
        saved = torch.load(state, map_location=device)
        if saved["settings"] != settings:
            raise ValueError(f"{state} is of a run with other settings: remove it to start anew")
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["epochs"]
        log.info("resuming after epoch %d", done)

    for epoch in range(done, schedule.epochs):
        rng = random.Random(f"{schedule.seed}/{epoch}")
        torch.manual_seed(rng.getrandbits(32))
        sentences = recipe.epoch(epoch, schedule, rng)
        examples = [example for s in sentences for example in make_examples(s, encoder)]
        batches = by_length([e.window for e in examples], schedule.batch_size, rng)
        model.train()
        for i, batch in enumerate(tqdm(batches, f"epoch {epoch + 1}", leave=False, disable=None)):
            step, steps = epoch * len(batches) + i, schedule.epochs * len(batches)
            rate = min((step + 1) / schedule.warmup_steps, 1 - step / steps)
            optimizer.param_groups[0]["lr"] = rate * schedule.encoder_rate
            optimizer.param_groups[1]["lr"] = rate * schedule.head_rate
            optimizer.zero_grad()
            _backward(model, encoder, [examples[j] for j in batch], schedule.adversarial, device)
            torch.nn.utils.clip_grad_norm_(body + head, 1.0, foreach=True)
            optimizer.step()

        model.eval()
        for name, dev in recipe.dev.items():
            with _mixed_precision(device):
                found = predict(model, encoder, [s.text for s in dev], device)
            threshold = best_threshold(dev, found)
            f1 = score(dev, found, threshold).f1
            log.info("epoch %d: %s dev F1 %.2f at %.2f", epoch + 1, name, f1, threshold)
        saved = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
        partial = state.with_suffix(".partial")
        torch.save(saved | {"epochs": epoch + 1, "settings": settings}, partial)
        partial.replace(state)
    model.cpu().eval()


def _backward(
    model: BDTF, encoder: Encoder, examples: Sequence[Example], adversarial: float, device: str
) -> None:
    """Add the batch's gradients, and those on embeddings nudged the way that hurts most."""
    inputs = Inputs.pad([e.window for e in examples], encoder, device)

    def descend(embedded: torch.Tensor) -> None:
        with _mixed_precision(device):
            total = loss(model, model.fill(inputs, embedded), examples)
        torch.autograd.backward(total)

    embedded = model.embed(inputs).requires_grad_(adversarial > 0)
    descend(embedded)
    if embedded.grad is not None:
        nudge = torch.nn.functional.normalize(embedded.grad, dim=(1, 2))
        descend(embedded.detach() + adversarial * nudge)


def _mixed_precision(device: str) -> torch.autocast:
    """Compute in bfloat16 where the hardware has it. Emulated, it is slower than fp32."""
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device, torch.bfloat16, enabled=native)
