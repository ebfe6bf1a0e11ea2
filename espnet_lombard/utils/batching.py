"""Grouping of items into batches whose results do not depend on the other items."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import batched

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence


def round_up(length: int, multiple: int) -> int:
    """Return the smallest multiple of `multiple` that is at least `length`."""
    return length + -length % multiple


def pad_tensors(tensors: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Return B tensors (T_i, ...) padded with zeros (B, T, ...), and their lengths (B,)."""
    lengths = torch.tensor(list(map(len, tensors)), device=tensors[0].device)
    return pad_sequence(list(tensors), batch_first=True), lengths


def map_groups[T, R](
    process_group: Callable[[Sequence[T]], Iterable[R]],
    items: Sequence[T],
    get_key: Callable[[T], Hashable],
    max_size: int | None = None,
) -> list[R]:
    """Process the items that have equal keys together.

    A network whose output depends on padding can be batched by a key that is the item's
    own padded length.

    Args:
        process_group: Returns one result for each item of a group.
        items: The inputs.
        get_key: Returns the key of an item.
        max_size: The most items in a group; None is no limit.

    Returns:
        The results, in the order of `items`.
    """
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for index, item in enumerate(items):
        groups[get_key(item)].append(index)
    results: dict[int, R] = {}
    for group in groups.values():
        for indices in batched(group, max_size or len(group)):  # noqa: B911
            outputs = process_group([items[index] for index in indices])
            results.update(zip(indices, outputs, strict=True))
    return [results[index] for index in range(len(items))]
