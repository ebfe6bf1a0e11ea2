"""Train a phoneme ASR model: `python -m espnet_lombard.bin.asr_train --config ...`."""

from espnet_lombard.bin.console import report_errors
from espnet_lombard.utils.process import pause_garbage_collection

if __name__ == "__main__":
    with pause_garbage_collection():
        from espnet_lombard.training.asr_task import PhonemeASRTask
    with report_errors("asr_train"):
        PhonemeASRTask.main()
