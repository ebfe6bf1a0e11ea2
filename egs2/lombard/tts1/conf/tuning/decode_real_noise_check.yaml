# Two rows of the real-noise suite, for the second evaluation ASR and HASPI.
defaults: {max_gain_db: 0, max_utts: 50, baselines: [ssdrc]}

trials:
  babble: &babble {noise_type: babble_4talker, snr: 2}
  tunnel: &tunnel {noise_type: city, room: tunnel.flac, snr: 2}
  babble_haspi: {<<: *babble, max_utts: 15, measures: [haspi]}
  tunnel_haspi: {<<: *tunnel, max_utts: 15, measures: [haspi]}
