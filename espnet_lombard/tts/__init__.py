"""The acoustic model: FastSpeech2 with auditory feedback."""
