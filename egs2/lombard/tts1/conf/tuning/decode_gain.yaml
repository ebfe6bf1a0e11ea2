# The least power that gets a message through: the real-noise suite at its own SNRs, and 6 dB
# above and below them, with the default ceiling. Each trial has 25 of the 150 sentences, so
# each sentence occurs once at each of the three levels.
defaults:
  max_utts: 25
  baselines: []
  equalise: none
  gain_curve: true
  ablations: &systems
    no_asr: {asr_coeff: 0}
    # The open loop. Its slope is the best one on the tuning set.
    rule.1: {gain_rule: [4, 0.5]}
    rule.2: {gain_rule: [8, 0.5]}

trials:
  babble_easy: {noise_type: babble_4talker, snr: 8, skip_utts: 0}
  city_easy: {noise_type: city, snr: -4, skip_utts: 25}
  jazz_easy: {noise_type: music_jazz, snr: -17, skip_utts: 50}
  dishes_easy: {noise_type: dishes, snr: -1, skip_utts: 75}
  hall_easy: {noise_type: babble_4talker, room: hall.flac, snr: 24, skip_utts: 100}
  tunnel_easy: {noise_type: city, room: tunnel.flac, snr: 8, skip_utts: 125}
  babble_medium:
    <<: {noise_type: babble_4talker, snr: 2, skip_utts: 50}
    ablations: &more_systems
      {<<: *systems, no_snr: {snr_coeff: 0}, no_style: {style_depth: 0}, one_pass: {max_loops: 1}}
  city_medium: {noise_type: city, snr: -10, skip_utts: 75, ablations: *more_systems}
  jazz_medium: {noise_type: music_jazz, snr: -23, skip_utts: 100, ablations: *more_systems}
  dishes_medium: {noise_type: dishes, snr: -7, skip_utts: 125, ablations: *more_systems}
  hall_medium: {noise_type: babble_4talker, room: hall.flac, snr: 18, skip_utts: 0, ablations: *more_systems}
  tunnel_medium: {noise_type: city, room: tunnel.flac, snr: 2, skip_utts: 25, ablations: *more_systems}
  babble_hard: {noise_type: babble_4talker, snr: -4, skip_utts: 100}
  city_hard: {noise_type: city, snr: -16, skip_utts: 125}
  jazz_hard: {noise_type: music_jazz, snr: -29, skip_utts: 0}
  dishes_hard: {noise_type: dishes, snr: -13, skip_utts: 25}
  hall_hard: {noise_type: babble_4talker, room: hall.flac, snr: 12, skip_utts: 50}
  tunnel_hard: {noise_type: city, room: tunnel.flac, snr: -4, skip_utts: 75}
