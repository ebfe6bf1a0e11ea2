"""Small untrained models in the forms that others publish."""

import contextlib
import pkgutil
from pathlib import Path

import h5py
import numpy as np
import torch
import yaml
from espnet2.main_funcs.pack_funcs import pack

MEL = {"fs": "16k", "n_fft": 512, "win_length": 400, "hop_length": 160, "n_mels": 20}
LETTERS = ["<blank>", "<unk>", "<space>", *"zyxwvutsrqponmlkjihgfedcba.,'", "<sos/eos>"]
FASTSPEECH2 = {
    **dict.fromkeys(["adim", "eunits", "dunits", "postnet_chans"], 8),
    **dict.fromkeys(["elayers", "dlayers"], 1),
    **{f"{name}_predictor_chans": 8 for name in ("duration", "pitch", "energy")},
    "aheads": 2,
}
HIFIGAN = {"channels": 16, "upsample_scales": [16, 10], "upsample_kernel_sizes": [32, 20]}
GENERATORS = {
    "hifigan:HiFiGANGenerator": HIFIGAN | {"in_channels": 20, "out_channels": 1},
    "melgan:MelGANGenerator": {
        "in_channels": 20,
        "out_channels": 4,
        "channels": 40,
        "upsample_scales": [8, 5],
    },
    "style_melgan:StyleMelGANGenerator": {
        "in_channels": 4,
        "aux_channels": 20,
        "channels": 4,
        "noise_upsample_scales": [2, 2],
        "upsample_scales": [16, 10],
    },
    "parallel_wavegan:ParallelWaveGANGenerator": {
        "aux_channels": 20,
        "layers": 3,
        "upsample_params": {"upsample_scales": [16, 10]},
    },
}


def pack_tts(directory, kind="transformer", **changes):
    """A FastSpeech2, built and packed by stock ESPnet. Returns its zip and itself."""
    from espnet2.tasks.gan_tts import GANTTSTask
    from espnet2.tasks.tts import TTSTask

    task, options = TTSTask, {"tts": "fastspeech2", "tts_conf": FASTSPEECH2}
    if kind == "joint":
        small = {
            "discriminator_type": "parallel_wavegan_discriminator",
            "discriminator_params": {},
        }
        parts = {"text2mel_params": dict(FASTSPEECH2), "vocoder_params": dict(HIFIGAN)}
        task, options = GANTTSTask, {"tts": "joint_text2wav", "tts_conf": parts | small}
    else:
        options["tts_conf"] = FASTSPEECH2 | {"encoder_type": kind, "decoder_type": kind}
    options |= {"token_list": LETTERS, "token_type": "char", "feats_extract": "fbank"}
    options |= {"feats_extract_conf": MEL} | changes
    directory.mkdir(exist_ok=True)
    with contextlib.chdir(directory):
        statistics = {
            "normalize": [-2.0] * 20,
            "pitch_normalize": [5.0],
            "energy_normalize": [12.0],
        }
        for name, values in statistics.items():
            mean = np.float32(values)
            np.savez(f"{name}.npz", count=1, sum=mean, sum_square=mean**2 + 0.25)
            options |= {name: "global_mvn", f"{name}_conf": {"stats_file": f"{name}.npz"}}
        args = task.get_parser().parse_args([])
        vars(args).update(options)
        Path("config.yaml").write_text(yaml.safe_dump(vars(args)))
        torch.manual_seed(0)
        model = task.build_model(args).eval()
        for name, weight in model.state_dict().items():
            if name.endswith("duration_predictor.linear.bias"):
                weight += 3
            if name.endswith("duration_predictor.linear.weight"):
                weight *= 0.2
        torch.save(model.state_dict(), "model.pth")
        files = [f"{name}.npz" for name in statistics]
        pack({"model_file": "model.pth"}, {"train_config": "config.yaml"}, "tts.zip", files)
    return directory / "tts.zip", model


def save_parallel_wavegan(directory, kind="hifigan:HiFiGANGenerator", **changes):
    """A checkpoint in that project's layout. Returns its path and the generator."""
    torch.manual_seed(0)
    generator = pkgutil.resolve_name(f"espnet2.gan_tts.{kind}")(**GENERATORS[kind])
    config = {
        "sampling_rate": 16000,
        "fft_size": 512,
        "hop_size": 160,
        "win_length": 400,
        "window": "hann",
        "num_mels": 20,
        "fmin": 80,
        "fmax": 7600,
        "generator_type": kind.split(":")[1],
        "generator_params": GENERATORS[kind],
    }
    directory.mkdir(exist_ok=True)
    (directory / "config.yml").write_text(yaml.safe_dump(config | changes))
    with h5py.File(directory / "stats.h5", "w") as file:
        file["mean"], file["scale"] = np.full(20, -3.0), np.full(20, 2.0)
    path = directory / "checkpoint-1steps.pkl"
    torch.save({"model": {"generator": generator.state_dict()}, "steps": 1}, path)
    return path, generator.eval()
