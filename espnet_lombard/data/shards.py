"""Per-utterance work that can be split into jobs, killed and resumed.

A step runs once for each job, and then once without a job. Jobs append each finished
utterance to a journal. The final run checks that none is missing, whatever the scheduler
reported, and writes the tables.
"""

import json
import logging
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from tqdm import tqdm

from espnet_lombard.data.kaldi import Row, write_table, write_tables
from espnet_lombard.utils.completion import is_up_to_date, mark_complete, mark_incomplete
from espnet_lombard.utils.errors import InputError, raise_for_failures
from espnet_lombard.utils.files import get_file_identity, read_text
from espnet_lombard.utils.fingerprint import compute_fingerprint

_PREFETCH_COUNT = 16

logger = logging.getLogger(__name__)


class SkippedUtteranceError(InputError):
    """An utterance is omitted and listed in `left_out`, without failing the stage."""


@dataclass(frozen=True)
class Job:
    """Job `number` of `count`, counted from 1."""

    number: int
    count: int


def track_progress[T](items: Sequence[T], title: str) -> Iterable[T]:
    """Iterate with a progress bar, which a log file receives every 30 s."""
    interval = 0.1 if sys.stderr.isatty() else 30
    return tqdm(items, title, mininterval=interval, delay=interval, leave=False)


def process_items[T](
    items: Mapping[str, T],
    process_item: Callable[[str, T], Row],
    output_dir: Path,
    dependencies: object,
    job: Job | None,
    list_files: Callable[[T], list[Path]] = lambda item: [],
    prefetch_items: Callable[[dict[str, T]], object] = lambda items: None,
) -> None:
    """Process one job's shard of `items` or, without a job, gather the rows as tables.

    Args:
        items: The input of each utterance. A new or changed item is processed again.
        process_item: Returns an utterance's value for each table of `output_dir`.
        output_dir: Where the journals, the tables and the stamp are written.
        dependencies: All other inputs. If their fingerprint changes, every item is redone.
        job: The shard to process, or None to gather.
        list_files: Returns the files that processing an item may read or write. The item
            is processed again when one changes, unless the processing itself changed it.
        prefetch_items: Receives each batch of items before they are processed, to fill a
            cache. Its InputError is ignored, since `process_item` raises it for the item.
    """
    journal_dir = output_dir / "journals" / compute_fingerprint(dependencies)
    entries = {
        key: entry
        for key, entry in _read_valid_entries(journal_dir, items).items()
        if _has_same_inputs(entry, list_files(items[key]))
    }
    inputs = [
        entries[key]["inputs"] for key in sorted(entries) if entries[key].get("inputs")
    ]
    fingerprint = compute_fingerprint(sorted(items.items()), dependencies, *inputs)
    if not is_up_to_date(output_dir, fingerprint):
        mark_incomplete(output_dir)
    for other_dir in output_dir.glob("journals/*"):
        if other_dir != journal_dir:
            shutil.rmtree(other_dir, ignore_errors=True)
    if job is None:
        _gather_entries(items, entries, output_dir)
        mark_complete(output_dir, fingerprint)
        return
    pending = [
        key for key in sorted(items)[job.number - 1 :: job.count] if key not in entries
    ]
    failures = {}
    journal_dir.mkdir(parents=True, exist_ok=True)
    with (journal_dir / f"{job.number}.jsonl").open("a", encoding="utf-8") as journal:
        title = "/".join(output_dir.parts[-3:])
        for index, key in enumerate(track_progress(pending, title)):
            if index % _PREFETCH_COUNT == 0:
                with suppress(InputError):
                    keys = pending[index : index + _PREFETCH_COUNT]
                    prefetch_items({each: items[each] for each in keys})
            identities = _identify_files(paths := list_files(items[key]))
            try:
                entry: dict[str, Any] = {"row": process_item(key, items[key])}
            except SkippedUtteranceError as error:
                entry = {"unusable": str(error)}
            except InputError as error:
                failures[key] = str(error)
                continue
            entry |= {
                "key": key,
                "item": compute_fingerprint(items[key]),
                "time": time.time(),
                "inputs": sorted(identities & _identify_files(paths)),
            }
            # The leading newline terminates a line that a kill truncated.
            journal.write(f"\n{json.dumps(entry)}\n")
            journal.flush()
    raise_for_failures(failures)


def _identify_files(paths: Iterable[Path]) -> set[str]:
    return {compute_fingerprint(get_file_identity(p)) for p in paths if p.is_file()}


def _has_same_inputs(entry: dict[str, Any], paths: list[Path]) -> bool:
    if "inputs" not in entry:  # Format version 1 did not record them.
        return all(path.stat().st_mtime <= entry["time"] for path in paths)
    return set(entry["inputs"]) <= _identify_files(paths)


def _read_valid_entries(journal_dir: Path, items: Mapping[str, object]) -> dict[str, Any]:
    """Return each item's latest entry, if the item is unchanged and its files exist."""
    entries = []
    for path in journal_dir.glob("*.jsonl"):
        for line in filter(None, read_text(path).split("\n")):
            with suppress(json.JSONDecodeError):
                entries.append(json.loads(line))
    latest = {entry["key"]: entry for entry in sorted(entries, key=itemgetter("time"))}
    return {
        key: entry
        for key, item in items.items()
        if (entry := latest.get(key))
        and entry["item"] == compute_fingerprint(item)
        and all(Path(v).exists() for k, v in entry.get("row", {}).items() if ".scp" in k)
    }


def _gather_entries(
    items: Mapping[str, object], entries: dict[str, Any], output_dir: Path
) -> None:
    if missing := sorted(set(items) - set(entries)):
        raise InputError(
            f"{output_dir}: no result for {len(missing)} utterance(s), such as "
            f"{', '.join(missing[:5])}: see the jobs' logs, and run the stage again"
        )
    skipped = {key: each["unusable"] for key, each in entries.items() if "row" not in each}
    write_table(output_dir / "left_out", skipped)
    for key, cause in sorted(skipped.items()):
        logger.warning("%s: skipped %s: %s", output_dir, key, cause)
    if len(skipped) == len(entries):
        raise InputError(f"{output_dir}: no usable utterance")
    write_tables(
        output_dir, {k: each["row"] for k, each in entries.items() if "row" in each}
    )
