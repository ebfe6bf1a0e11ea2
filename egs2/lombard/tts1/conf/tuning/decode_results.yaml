# All baselines at equal power and at the default ceiling, a curve, and two ablations.
defaults: {noise_type: babble, measures: [cer, estoi]}

trials:
  quiet: {max_loops: 0, baselines: [], measures: [cer, dnsmos]}
  equal_power:
    noise_type: &noises [white, babble, dishes]
    snr: 0
    max_gain_db: 0
    baselines: [plain, paper, ssdrc]  # With no gain, `volume` is `plain`.
    measures: [cer, estoi, p808]
  ceiling:
    noise_type: *noises
    snr: -10
    baselines: [volume, paper, ssdrc]
    unjudged: [volume]
    measures: [cer, estoi, p808]
  step:
    snr: [[0, 10], [0.5, -10]]
    baselines: [volume]
    unjudged: [volume]
    ablations: {utterance: {feedback_level: utterance}}
    equalise: energy
  ablation: {snr: 0, max_gain_db: 0, baselines: [], ablations: {no_asr: {asr_coeff: 0}}}
  snr40: &curve {snr: 40, curve: true, baselines: [plain, volume], unjudged: [volume]}
  snr20: {<<: *curve, snr: 20}
  snr10: {<<: *curve, snr: 10}
  snr0: {<<: *curve, snr: 0}
  snr-10: {<<: *curve, snr: -10}
  snr-20: {<<: *curve, snr: -20}
