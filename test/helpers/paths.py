"""Locations in the repository."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
CONF = ROOT / "egs2/lombard/tts1/conf"
