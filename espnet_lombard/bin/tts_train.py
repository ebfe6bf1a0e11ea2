"""Train an acoustic model: `python -m espnet_lombard.bin.tts_train --config ...`."""

from espnet_lombard.bin.console import report_errors
from espnet_lombard.utils.process import pause_garbage_collection

if __name__ == "__main__":
    with pause_garbage_collection():
        from espnet_lombard.training.tts_task import LombardTTSTask
    with report_errors("tts_train"):
        LombardTTSTask.main()
