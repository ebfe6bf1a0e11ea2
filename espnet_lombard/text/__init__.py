"""Text normalization, grapheme-to-phoneme conversion, lexicons and error rates."""
