"""The training loop. It saves every few minutes, and resumes from what it saved."""

import hashlib
import logging
import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from .data.labels import Sentence
from .data.recipe import Recipe
from .network.batches import Example, Inputs, by_length, make_examples
from .network.encoding import Encoder
from .network.guide import Guide
from .network.loss import loss
from .network.model import BDTF
from .network.predict import Predictor
from .network.rivals import Pooling
from .scores import best_threshold, score
from .settings import Schedule

_SAVE_SECONDS = 240
_NOT_HEAD = ("encoder.", "embedder.")

log = logging.getLogger(__name__)


def fit(
    model: BDTF,
    encoder: Encoder,
    recipe: Recipe,
    schedule: Schedule,
    state: Path,
    guide: Guide | None = None,
) -> None:
    """Train model in place, leaving it on the CPU and ready to predict."""
    device = "cuda" if torch.cuda.is_available() else "cpu"
    run = _identity(model, recipe, schedule)
    torch.set_flush_denormal(True)
    model.to(device)
    if guide:
        guide.model.to(device)
    if schedule.frozen_layers:
        frozen = ("embeddings.", *(f"encoder.layer.{i}." for i in range(schedule.frozen_layers)))
        for name, parameter in model.encoder.named_parameters():
            if name.startswith(frozen):
                parameter.requires_grad_(False)
    head = [p for name, p in model.named_parameters() if not name.startswith(_NOT_HEAD)]
    body = [p for p in model.encoder.parameters() if p.requires_grad]
    optimizer = torch.optim.AdamW([{"params": body}, {"params": head}], fused=True)

    def save(epoch: int, step: int) -> float:
        saved = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
        partial = state.with_suffix(".partial")
        state.parent.mkdir(parents=True, exist_ok=True)
        torch.save(saved | {"run": run, "next": (epoch, step)}, partial)
        partial.replace(state)
        return time.monotonic()

    resumed, saved_at = (0, 0), time.monotonic()
    if state.exists():
        saved = torch.load(state, map_location=device)
        if saved["run"] != run:
            raise ValueError(f"{state} is of a run with other data or settings: remove it first")
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
        resumed = saved["next"]
        log.info("resuming from %s", state)

    for epoch in range(resumed[0], schedule.epochs):
        rng = random.Random(f"{schedule.seed}/{epoch}")
        sentences = recipe.epoch(epoch, schedule.epochs, rng)
        examples = [example for s in sentences for example in _examples(s, encoder, guide)]
        batches = by_length([e.window for e in examples], schedule.batch_size, rng)
        seed, title = rng.getrandbits(32), f"epoch {epoch + 1} of {schedule.epochs}"
        model.train()
        steps = range(resumed[1] if epoch == resumed[0] else 0, len(batches))
        for i in tqdm(steps, title, leave=False, disable=None):
            if time.monotonic() > saved_at + _SAVE_SECONDS:
                saved_at = save(epoch, i)
                log.info("%s: saved at step %d of %d", title, i, len(batches))
            torch.manual_seed(seed + i)
            step = epoch * len(batches) + i
            rate = min(
                (step + 1) / schedule.warmup_steps, 1 - step / schedule.epochs / len(batches)
            )
            optimizer.param_groups[0]["lr"] = rate * schedule.encoder_rate
            optimizer.param_groups[1]["lr"] = rate * schedule.head_rate
            optimizer.zero_grad()
            batch = [examples[j] for j in batches[i]]
            _backward(model, encoder, batch, schedule.adversarial, guide, device)
            torch.nn.utils.clip_grad_norm_(body + head, 1.0, foreach=True)
            optimizer.step()
        saved_at = save(epoch + 1, 0)

        model.eval()
        predictor = Predictor(model, encoder, Pooling() if model.namer else None, device)
        for name, dev in list(recipe.tune.items())[:1]:
            with mixed_precision(device):
                found = predictor.answer(dev)
            f1 = score(dev, found, best_threshold(dev, found)).f1
            log.info("%s: F1 %.2f on %s", title, f1, name)
    model.cpu().eval()


def _examples(sentence: Sentence, encoder: Encoder, guide: Guide | None) -> list[Example]:
    examples = make_examples(sentence, encoder)
    return guide.attach(sentence, examples) if guide else examples


def _identity(model: BDTF, recipe: Recipe, schedule: Schedule) -> str:
    """Hash all that decides a run, so that another run's state is never taken for its own."""
    run = hashlib.sha256(repr((schedule, model.sizes, recipe.sources, recipe.fragments)).encode())
    for parameter in model.parameters():
        run.update(parameter.detach().numpy().tobytes())
    return run.hexdigest()


def _backward(
    model: BDTF,
    encoder: Encoder,
    examples: Sequence[Example],
    adversarial: float,
    guide: Guide | None,
    device: str,
) -> None:
    """Add the batch's gradients, and those on embeddings nudged the way that hurts most."""
    inputs = Inputs.pad([e.window for e in examples], encoder, device)

    def descend(embedded: torch.Tensor) -> None:
        with mixed_precision(device):
            table = model.fill(inputs, embedded)
            total = loss(model, table, examples) + (guide.loss(table, examples) if guide else 0)
        torch.autograd.backward(total)

    embedded = model.embed(inputs).requires_grad_(adversarial > 0)
    descend(embedded)
    if embedded.grad is not None:
        nudge = torch.nn.functional.normalize(embedded.grad, dim=(1, 2))
        descend(embedded.detach() + adversarial * nudge)


def mixed_precision(device: str) -> torch.autocast:
    """Compute in bfloat16 where the hardware has it. Emulated, it is slower than fp32."""
    if device == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device, torch.bfloat16, enabled=native)
