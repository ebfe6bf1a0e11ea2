"""The settings of a voice's phoneme ASR model."""

from typing import Any

from pydantic import Field, NonNegativeFloat

from espnet_lombard.audio.levels import Decibels
from espnet_lombard.data.augmentation import EnvironmentAugmentation
from espnet_lombard.data.noise_bank import NoiseSampling
from espnet_lombard.utils.settings import Settings

ASR_FS = 16000


class AugmentationSettings(NoiseSampling):
    """The noise that is added in each training step.

    Attributes:
        snr_range: The SNR is uniform in this range, in dB.
        quiet_rate: Fraction of examples with negligible noise.
        augmentation: The environments that are generated beyond the stored noises.
        environment_count: The number of environments. Generating one for each example
            would take longer than the training step.
    """

    STORED_NAME = "Mixing"
    ADDED_FIELDS = ("augmentation", "environment_count")

    noise_weights: dict[str, NonNegativeFloat] = {}
    equalizer_rate: float = Field(0.3, ge=0, le=1, alias="colour_rate")
    snr_range: tuple[Decibels, Decibels] = (-5.0, 20.0)
    quiet_rate: float = Field(0.08, ge=0, le=1)
    augmentation: EnvironmentAugmentation = EnvironmentAugmentation()
    environment_count: int = Field(400, ge=1)


class PhonemeASRSettings(Settings):
    """The content of `small_listener.yaml`.

    Attributes:
        utterance_count: The number of synthesized training and validation utterances.
        filter_rate: Fraction of them that pass through the enhancement filter.
        margin_db: The attenuation of the speech that the closed loop scores.
        calibration_count: The number of mixtures on which the confidence is calibrated.
        augmentation: The training noise.
        trainer: Options of ESPnet's ASR trainer.
    """

    utterance_count: int = Field(4000, ge=2, alias="utterances")
    filter_rate: float = Field(0.6, ge=0, le=1, alias="style_rate")
    margin_db: Decibels = Field(0.0, ge=0, le=30)
    calibration_count: int = Field(1200, ge=1, alias="calibration_mixtures")
    augmentation: AugmentationSettings = Field(
        AugmentationSettings.parse({}), alias="mixing"
    )
    trainer: dict[str, Any]
