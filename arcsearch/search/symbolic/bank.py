"""A bank of masks, packed into words and deduplicated by value, with the cheapest expression for each."""

from collections.abc import Sequence

import numpy as np

from arcsearch.core.grid import Ints, Mask
from arcsearch.search.symbolic.length import Term, length
from arcsearch.search.symbolic.scene import Bits, Scene

MAX_WORDS = 6_000_000  # keeps a bank and the work on it within memory


class Bank:
    """`bits` has one column for each mask, cheapest first. Texts are put together only when asked for."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        words = int(scene.word_starts[-1])
        self.bits: Bits = np.zeros((words, 0), np.uint64)
        self.costs = np.zeros(0, np.float32)
        self._origins: Ints = np.zeros((0, 2), np.int64)  # a batch, and a place in it
        self._batches: list[tuple[str, Sequence[str]]] = []
        self._pending: list[tuple[Bits, np.ndarray, Ints]] = []
        self._room = MAX_WORDS // words
        self._mixer = np.random.default_rng(0).integers(0, 2**63, words, np.uint64) * np.uint64(2) + np.uint64(1)

    def __len__(self) -> int:
        return len(self.costs)

    def add(self, terms: Sequence[Term[Mask]], negated: bool = False) -> None:
        if terms:
            texts = [term.text for term in terms]
            costs = np.array([length(text) for text in texts])
            self.add_batch("{}", texts, costs, np.stack([term.values for term in terms]), negated)

    def add_batch(self, template: str, texts: Sequence[str], costs: np.ndarray, masks: Mask, negated: bool) -> None:
        """Add the masks that `template` makes of `texts`, and their complements if `negated`."""
        self.scene.budget.check()
        bits = self.scene.pack(masks)
        variants = [(template, bits)]
        if negated:
            variants.append((f"~({template})", ~bits & self.scene.pack(self.scene.inside)))
        for form, values in variants:
            if self._room > 0:
                self._room -= len(texts)
                origins = np.stack([np.full(len(texts), len(self._batches)), np.arange(len(texts))], axis=1)
                self._batches.append((form, texts))
                self._pending.append((values, costs + length(form.replace("{}", "")), origins))
                self.scene.budget.candidates += len(texts)

    def settle(self) -> None:
        """Merge in what was added, dropping duplicates and masks that are empty on every training grid."""
        if not self._pending:
            return
        parts = zip((self.bits.T, self.costs, self._origins), *self._pending, strict=True)
        bits, costs, origins = (np.concatenate(part) for part in parts)
        self._pending = []
        order = np.argsort(costs, kind="stable")
        hashes = (bits ^ (bits >> np.uint64(29))) @ self._mixer
        kept = order[np.sort(np.unique(hashes[order], return_index=True)[1])]
        kept = kept[np.any(bits[kept, : self.scene.word_starts[self.scene.trained]], axis=1)]
        self.bits = np.ascontiguousarray(bits[kept].T)
        self.costs, self._origins = costs[kept].astype(np.float32), origins[kept]

    def text(self, index: int) -> str:
        batch, place = map(int, self._origins[index])
        template, texts = self._batches[batch]
        return template.replace("{}", texts[place])

    def terms(self, indices: Ints) -> list[Term[Mask]]:
        masks = self.scene.unpack(self.bits[:, indices].T)
        return [Term(self.text(index), mask) for index, mask in zip(indices, masks, strict=True)]
