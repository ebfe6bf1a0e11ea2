"""The HiFi-GAN decoder of a Piper voice, as an ESPnet generator."""

import re
from contextlib import suppress
from functools import reduce

import torch
import torch.nn.functional as F
from espnet2.gan_tts.hifigan import HiFiGANGenerator
from torch import Tensor, nn

from espnet_lombard.packaging.piper import download_piper_file
from espnet_lombard.utils.errors import prefix_errors
from espnet_lombard.utils.files import get_cache_directory
from espnet_lombard.utils.process import preserve_root_logger
from espnet_lombard.utils.state_dict import (
    load_state_dict,
    read_state_dict,
    write_state_dict,
)

LATENT_SIZE = 192
DECODER_FS, HOP_LENGTH = 22050, 256
# Piper's `medium` voices have this decoder.
_GENERATOR_CONF = {
    "in_channels": LATENT_SIZE,
    "channels": 256,
    "upsample_scales": [8, 8, 4],
    "upsample_kernel_sizes": [16, 16, 8],
    "resblock_kernel_sizes": [3, 5, 7],
    "resblock_dilations": [[1, 2], [2, 6], [3, 12]],
    "use_additional_convs": False,
    "use_weight_norm": False,
}
_SLOPE = 0.1
_PARAMETER_NAMES = {
    r"dec\.conv_pre": "input_conv",
    r"dec\.ups\.(\d+)": r"upsamples.\1.1",
    r"dec\.resblocks\.(\d+)\.convs\.(\d+)": r"blocks.\1.convs1.\2.1",
    r"dec\.conv_post": "output_conv.1",
}


class PiperDecoder(HiFiGANGenerator):
    """Computes what its parent does in channels-last layout, which is faster on a CPU."""

    def forward(self, c: Tensor, g: Tensor | None = None) -> Tensor:
        """Convert latents (B, LATENT_SIZE, T_feats) to waveforms (B, 1, T_wav)."""
        hidden = c.unsqueeze(2).contiguous(memory_format=torch.channels_last)
        hidden = _convolve(self.input_conv, hidden)
        for index, upsample in enumerate(self.upsamples):
            hidden = _convolve(upsample[1], F.leaky_relu(hidden, _SLOPE))
            activated, outputs = F.leaky_relu(hidden, _SLOPE), []
            for block in self.blocks[index * self.num_blocks :][: self.num_blocks]:
                first, second = (layers[1] for layers in block.convs1)
                inner = _convolve(first, activated).add_(hidden)
                outputs.append(_convolve(second, F.leaky_relu(inner, _SLOPE)).add_(inner))
            hidden = reduce(Tensor.add_, outputs).div_(len(outputs))
        return _convolve(self.output_conv[1], F.leaky_relu(hidden)).tanh()[:, :, 0]


def _convolve(layer: nn.Conv1d | nn.ConvTranspose1d, hidden: Tensor) -> Tensor:
    """Apply a 1-D layer to (B, C, 1, T). Only 2-D convolutions have that layout."""
    weight, stride = layer.weight.unsqueeze(2), (1, *layer.stride)
    padding = 0, int(layer.padding[0])
    if layer.transposed:
        return F.conv_transpose2d(hidden, weight, layer.bias, stride, padding)
    return F.conv2d(hidden, weight, layer.bias, stride, padding, (1, *layer.dilation))


@preserve_root_logger()
def load_piper_decoder(voice: str) -> nn.Module:
    """Load the decoder of the Piper voice `voice` from the hub or its cache.

    Returns:
        A frozen module from latents (B, LATENT_SIZE, T_feats) to waveforms
        (B, 1, T_feats * HOP_LENGTH).
    """
    # Parsing the ONNX file would add half a second to each start.
    path = get_cache_directory() / "decoders" / f"{voice}.pth"
    if path.is_file():
        weights = read_state_dict(path)
    else:
        weights = _extract_decoder_weights(voice)
        with suppress(OSError):
            write_state_dict(path, weights)
    decoder = PiperDecoder(**_GENERATOR_CONF)
    with prefix_errors(voice):
        load_state_dict(decoder, weights)
    for parameter in decoder.parameters():
        if parameter.dim() == 3:
            parameter.data = parameter.mT.contiguous().mT
    return decoder.eval().requires_grad_(False)


def _extract_decoder_weights(voice: str) -> dict[str, Tensor]:
    import onnx

    weights = {"output_conv.1.bias": torch.zeros(1)}
    for tensor in onnx.load(download_piper_file(voice)).graph.initializer:
        for pattern, replacement in _PARAMETER_NAMES.items():
            if re.match(pattern, tensor.name):
                name = re.sub(pattern, replacement, tensor.name)
                weights[name] = torch.tensor(onnx.numpy_helper.to_array(tensor))
    return weights
