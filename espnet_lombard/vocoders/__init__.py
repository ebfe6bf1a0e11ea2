"""Vocoders: from acoustic features to a waveform."""
