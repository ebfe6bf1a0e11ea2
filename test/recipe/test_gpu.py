import pytest
import torch
from helpers.recipe import Recipe

from espnet_lombard.utils.settings import read_yaml

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def test_recipe_trains_on_gpu_in_mixed_precision(recipe, tmp_path):
    on_gpu = Recipe.copy(tmp_path, recipe.options)
    on_gpu.run_checked("--ngpu", 1, "--gpu_inference", "true")
    config = read_yaml(on_gpu.directory / "exp/tts_train_lombard/config.yaml")
    assert config["use_amp"] and config["ngpu"] == 1
