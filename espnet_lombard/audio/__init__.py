"""Audio I/O, levels, noise, reverberation, mixing and the Lombard rules."""
