import pytest

from espnet_lombard.data.kaldi import read_table
from espnet_lombard.data.shards import Job, process_items
from espnet_lombard.utils.completion import read_fingerprint
from espnet_lombard.utils.errors import InputError

ITEMS = {"c": "3", "a": "1", "b": "2"}


def run_jobs(directory, jobs=1, items=ITEMS, option=0, failing=()):
    """Run every job, gather the results, and return the processed keys."""
    processed_keys = []

    def process_item(key, item):
        if key in failing:
            raise InputError("broken")
        processed_keys.append(key)
        return {"table": f"{item} {option}"}

    for job in [*(Job(n + 1, jobs) for n in range(jobs)), None]:
        process_items(items, process_item, directory, option, job)
    return processed_keys


@pytest.mark.parametrize("jobs", [1, 2, 32])
def test_process_items_is_independent_of_job_count(tmp_path, jobs):
    run_jobs(tmp_path, jobs)
    assert (tmp_path / "table").read_text() == "a 1 0\nb 2 0\nc 3 0\n"


def test_process_items_resumes_after_failed_item(tmp_path):
    with pytest.raises(InputError, match="a: broken"):
        run_jobs(tmp_path, failing="a")
    assert run_jobs(tmp_path) == ["a"]


def test_process_items_redoes_changed_items(tmp_path):
    run_jobs(tmp_path)
    assert run_jobs(tmp_path, jobs=2) == []
    assert run_jobs(tmp_path, items=ITEMS | {"b": "5"}) == ["b"]
    assert run_jobs(tmp_path, option=1) == ["a", "b", "c"]
    assert read_table(tmp_path / "table")["b"] == "2 1"


def test_process_items_redoes_truncated_journal_entry(tmp_path):
    run_jobs(tmp_path)
    (journal,) = tmp_path.rglob("*.jsonl")
    journal.write_bytes(journal.read_bytes()[:-20])
    assert run_jobs(tmp_path) == ["c"]


def test_process_items_fails_on_missing_shard(tmp_path):
    process_items(ITEMS, lambda key, item: {"table": item}, tmp_path, 0, Job(1, 2))
    with pytest.raises(InputError, match="no result for 1 utterance.*such as b"):
        process_items(ITEMS, None, tmp_path, 0, None)
    with pytest.raises(InputError, match="missing or incomplete"):
        read_fingerprint(tmp_path)
