"""Acoustic features, frame arithmetic and the settings of a voice."""
