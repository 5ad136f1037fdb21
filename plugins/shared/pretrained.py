"""Pretrained models, through Transformers. They only ever teach."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import numpy as np

from relsift.core import UserError
from relsift.core.data.columns import Floats

MAX_LENGTH = 512  # word pieces
BATCH = {"cpu": 8}  # Larger batches gain nothing there, and need more padding.
ACCELERATED_BATCH = 64


def require_extra(user: str, *modules: str) -> None:
    """Refuse to go on without the libraries of the extra `teacher`."""
    if missing := [name for name in modules if not find_spec(name)]:
        remedy = 'In the checkout, run: pip install ".[teacher]"'
        raise UserError(f"{user} needs {missing[0]}, which is not installed", remedy)


class Pretrained:
    """A classifier of sequences or of tokens, on a GPU if there is one."""

    def __init__(self, name: str, task: Literal["Sequence", "Token"]) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        folder = Path(name).expanduser()
        place = str(folder) if folder.exists() else name
        kind = getattr(transformers, f"AutoModelFor{task}Classification")
        words = {"add_prefix_space": True} if task == "Token" else {}
        try:
            model, loaded = kind.from_pretrained(
                place, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
            )
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(
                place, trust_remote_code=False, **words
            )
        except (OSError, ValueError) as error:
            problem = f"cannot load the model '{name}': {str(error).splitlines()[0]}"
            remedy = "Check the name and the network, or name a folder that holds the model."
            raise UserError(problem, remedy) from None
        if loaded["missing_keys"]:  # They would be random.
            problem = f"the model '{name}' is not trained for {task.lower()} classification"
            raise UserError(problem, "Name another.")
        self.device = torch.accelerator.current_accelerator(True) or torch.device("cpu")
        self.model = model.to(self.device).eval()
        self.labels: list[str] = [model.config.id2label[n] for n in range(model.config.num_labels)]

    def batches(self, lengths: Sequence[int]) -> list[list[int]]:
        """The rows of some inputs, in groups of like length."""
        order, size = np.argsort(lengths).tolist(), BATCH.get(self.device.type, ACCELERATED_BATCH)
        return [order[first : first + size] for first in range(0, len(order), size)]

    def classify(self, *texts: Sequence[Any], words: bool = False) -> tuple[Floats, Any]:
        """The labels' probabilities for a batch, and its word pieces."""
        import torch

        longest = min(MAX_LENGTH, self.tokenizer.model_max_length)
        pieces = self.tokenizer(
            *texts,
            is_split_into_words=words,
            split_special_tokens=True,  # "[SEP]" in a document is only text.
            padding=True,
            truncation=True,
            max_length=longest,
            return_tensors="pt",
        )
        with torch.inference_mode():
            logits = self.model(**pieces.to(self.device)).logits
        return logits.softmax(-1).cpu().numpy(), pieces
