"""ESPnet's trainer, with recovery from a kill during a checkpoint write."""

import argparse
import multiprocessing
import shutil
import zipfile
from pathlib import Path
from typing import Any

import torch
from espnet2.tasks.abs_task import AbsTask
from espnet2.train.distributed_utils import DistributedOption
from espnet2.train.trainer import Trainer, TrainerOptions

from espnet_lombard.utils.files import write_atomically
from espnet_lombard.utils.state_dict import write_state_dict

_CHECKPOINT_FILE, _BACKUP_FILE = "checkpoint.pth", "checkpoint.spare.pth"


class ResumingTrainer(Trainer):
    """Keeps a backup of the checkpoint, which ESPnet's trainer overwrites in place."""

    @classmethod
    def run(
        cls,
        trainer_options: TrainerOptions,
        distributed_option: DistributedOption,
        **kwargs: Any,
    ) -> None:
        """Recover a truncated checkpoint, and train."""
        if not distributed_option.dist_rank:
            _recover_checkpoint(Path(trainer_options.output_dir))
        if distributed_option.distributed:
            torch.distributed.barrier()
        super().run(
            trainer_options=trainer_options, distributed_option=distributed_option, **kwargs
        )

    @classmethod
    def train_one_epoch(
        cls, options: TrainerOptions, distributed_option: DistributedOption, **kwargs: Any
    ) -> bool:
        """Back up the last checkpoint, and train one epoch."""
        directory = Path(options.output_dir)
        if not distributed_option.dist_rank and (directory / _CHECKPOINT_FILE).exists():
            _copy_atomically(directory / _CHECKPOINT_FILE, directory / _BACKUP_FILE)
        return super().train_one_epoch(
            options=options, distributed_option=distributed_option, **kwargs
        )


class ResumingTask(AbsTask):
    """A task that uses `ResumingTrainer`, and can take all its options from `--config`."""

    trainer = ResumingTrainer

    @classmethod
    def main_worker(cls, args: argparse.Namespace) -> None:
        """Run the training process."""
        # ESPnet's datasets require tuples, and a configuration file gives lists.
        for role in ("train", "valid"):
            sources = getattr(args, f"{role}_data_path_and_name_and_type")
            sources[:] = map(tuple, sources)
        # Data workers restart in each epoch, and each would otherwise import ESPnet again.
        multiprocessing.set_forkserver_preload([cls.__module__])
        super().main_worker(args)


def _recover_checkpoint(directory: Path) -> None:
    """An epoch writes its checkpoint and then its weights. A kill can truncate either."""
    checkpoint = directory / _CHECKPOINT_FILE
    if not checkpoint.exists():
        return
    if zipfile.is_zipfile(checkpoint):
        state = torch.load(checkpoint, "cpu", weights_only=False)
        weights_path = directory / f"{state['reporter']['epoch']}epoch.pth"
        if not zipfile.is_zipfile(weights_path):
            write_state_dict(weights_path, state["model"])
    elif (directory / _BACKUP_FILE).exists():
        _copy_atomically(directory / _BACKUP_FILE, checkpoint)
    else:
        checkpoint.unlink()


def _copy_atomically(source: Path, target: Path) -> None:
    with write_atomically(target) as temporary_path:
        shutil.copyfile(source, temporary_path)
