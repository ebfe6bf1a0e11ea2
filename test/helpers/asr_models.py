"""Small untrained ASR models."""

import contextlib
import io
import string
from pathlib import Path

import sentencepiece
import torch
import yaml
from espnet2.main_funcs.pack_funcs import pack

_BPE_TEXT = [
    "MIND THE GAP",
    "THE QUICK BROWN FOX JUMPS OVER THE LAZY DOG",
    "GO TO THE GATE",
]


def pack_asr_model(
    directory,
    ctc_weight=0.5,
    token_type="char",
    encoder="transformer",
    fs="16k",
    letters=str.upper,
    build_options=None,
    **changes,
):
    """An untrained ASR, built and packed by stock ESPnet."""
    from espnet2.tasks.asr import ASRTask

    directory.mkdir(exist_ok=True)
    tokens, extra_files = ["<space>", *letters(string.ascii_lowercase)], []
    if token_type == "bpe":
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(_BPE_TEXT),
            model_writer=model,
            vocab_size=32,
            minloglevel=2,
        )
        (directory / "bpe.model").write_bytes(model.getvalue())
        pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
        tokens, extra_files = pieces.id_to_piece(list(range(3, 32))), ["bpe.model"]
    layers = {"attention_heads": 2, "linear_units": 16, "num_blocks": 1}
    args = ASRTask.get_parser().parse_args([])
    vars(args).update(
        token_list=["<blank>", "<unk>", *tokens, "<sos/eos>"],
        token_type=token_type,
        bpemodel=next(iter(extra_files), None),
        frontend_conf={"fs": fs, "n_mels": 20},
        encoder=encoder,
        encoder_conf=layers
        | ({"cgmlp_linear_units": 16} if encoder == "e_branchformer" else {})
        | {"output_size": 16, "input_layer": "conv2d2"},
        decoder="transformer",
        decoder_conf=layers,
        model_conf={"ctc_weight": ctc_weight},
    )
    vars(args).update(build_options or {})
    torch.manual_seed(0)
    with contextlib.chdir(directory):
        torch.save(ASRTask.build_model(args).state_dict(), "model.pth")
        Path("config.yaml").write_text(yaml.safe_dump(vars(args) | changes))
        pack(
            files={"asr_model_file": "model.pth"},
            yaml_files={"asr_train_config": "config.yaml"},
            option=extra_files,
            outpath="listener.zip",
        )
    return directory / "listener.zip"
