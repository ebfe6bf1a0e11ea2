# The loop's CER reduction and its adherence to the rules. docs/evaluation.md has the fields.
defaults:
  noise_type: [white, babble]
  measures: [effort]
  baselines: []

trials:
  quiet: {noise_type: white, max_loops: 0, measures: [cer, mcd]}
  snr0: &judged
    snr: 0
    baselines: [plain]
    measures: [cer, effort]
    headline: true
    equalise: none
    # `published` is the paper's method, which has no filter. The others ablate it.
    ablations:
      published: {style_depth: 0}
      published_no_asr: {style_depth: 0, asr_coeff: 0}
      published_no_snr: {style_depth: 0, snr_coeff: 0}
      published_utterance: {style_depth: 0, feedback_level: utterance}
  snr-10: {<<: *judged, snr: -10}
  # Here and below, the last pass is scored, so that selecting pass 0 cannot mask a fault.
  snr40: {snr: 40, loss_tol: null, select_best: false, max_loops: 2, max_utts: 10}
  settle0: &settle {snr: 0, loss_tol: null, select_best: false, max_loops: 6, max_utts: 5}
  settle-10: {<<: *settle, snr: -10}
  step: # Noise that starts halfway through.
    snr: [[0, null], [0.5, -10]]
    select_best: false
    max_utts: 10
    ablations: {utterance: {feedback_level: utterance}}
