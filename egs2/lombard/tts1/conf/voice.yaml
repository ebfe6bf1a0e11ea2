# The acoustic features and the Lombard rules. The enhancement filter shapes the spectrum,
# so these rules apply only gain. tuning/voice_paper_16k.yaml has the paper's rules.
language: en-us
pitch_scale: 1.0  # Factor on the predicted F0. The bundled voice has 0.9.
feats:
  type: world  # Or fbank: ESPnet's log-mel, vocoded with Griffin-Lim.
  fs: 22050
  hop_length: 256
rules:
  quiet_snr: 20  # The SNR in dB at which the gain falls to 0 dB.
  conditions:    # SNR and gain in dB. `pitch` (cents) and `tempo` may be added.
    clean: {}
    snr0: {snr: 0, gain: 8}
    snr-10: {snr: -10, gain: 14}
    snr-20: {snr: -20, gain: 18}
