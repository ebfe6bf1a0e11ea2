"""A queue that synthesizes concurrent requests in batches."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from espnet_lombard.audio.environment import Environment
from espnet_lombard.inference.options import DEFAULT_BATCH_SIZE, LoopOptions
from espnet_lombard.inference.results import Speech
from espnet_lombard.inference.text2speech import LombardText2Speech
from espnet_lombard.utils.batching import map_groups


@dataclass(frozen=True)
class _Job:
    text: str
    environment: Environment | None
    options: LoopOptions
    result: asyncio.Future[Speech]


class RequestBatcher:
    """Runs one batch at a time, in a worker thread. `process_jobs` must be running."""

    def __init__(self, text2speech: LombardText2Speech) -> None:
        self._text2speech = text2speech
        self._queue: asyncio.Queue[_Job] = asyncio.Queue()
        # Each thread that runs the models keeps its own heap and convolution cache.
        self._executor = ThreadPoolExecutor(1)

    def submit_text(
        self, text: str, environment: Environment | None, options: LoopOptions
    ) -> asyncio.Future[Speech]:
        """Queue a text. It is skipped if its future is cancelled while it waits."""
        result: asyncio.Future[Speech] = asyncio.get_running_loop().create_future()
        self._queue.put_nowait(_Job(text, environment, options, result))
        return result

    async def process_jobs(self) -> None:
        """Synthesize what is queued, until it is cancelled."""
        while True:
            jobs = [await self._queue.get()]
            while len(jobs) < DEFAULT_BATCH_SIZE and not self._queue.empty():
                jobs.append(self._queue.get_nowait())
            jobs = [job for job in jobs if not job.result.cancelled()]
            outcomes = await asyncio.get_running_loop().run_in_executor(
                self._executor,
                map_groups,
                self._synthesize_jobs,
                jobs,
                lambda job: job.options,
            )
            for job, outcome in zip(jobs, outcomes, strict=True):
                if job.result.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    job.result.set_exception(outcome)
                else:
                    job.result.set_result(outcome)

    def _synthesize_jobs(self, jobs: Sequence[_Job]) -> list[Speech | Exception]:
        try:
            return list(
                self._text2speech.synthesize_batch(
                    [job.text for job in jobs],
                    [job.environment for job in jobs],
                    detail_seconds=0,
                    **dict(jobs[0].options),
                )
            )
        except Exception as error:  # It belongs to one request, and must fail no other.
            if len(jobs) == 1:
                return [error]
            return [self._synthesize_jobs([job])[0] for job in jobs]
