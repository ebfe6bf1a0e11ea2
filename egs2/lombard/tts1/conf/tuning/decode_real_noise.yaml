# The real-noise suite of docs/results.md, at equal power. At each SNR, the plain speech of
# release 0.1.0 has 50% CER on the tuning sentences. Do not change them.
defaults: {max_gain_db: 0, baselines: [ssdrc]}

trials:
  babble: &babble {noise_type: babble_4talker, snr: 2, headline: true}
  city: &city {noise_type: city, snr: -10, headline: true}
  jazz: &jazz {noise_type: music_jazz, snr: -23, headline: true}
  dishes: &dishes {noise_type: dishes, snr: -7, headline: true}
  hall: &hall
    {noise_type: babble_4talker, room: hall.flac, snr: 18, headline: true,
     ablations: &fixed_rate {fixed_rate: {adapt_rate: false}}}
  tunnel: &tunnel
    {noise_type: city, room: tunnel.flac, snr: 2, headline: true, ablations: *fixed_rate}
  quiet: {noise_type: city, max_loops: 0, baselines: [], measures: [cer, dnsmos, p808]}

  # More systems and measures, on fewer sentences.
  babble_detail:
    <<:
      - &detail
        headline: false
        max_utts: 25
        ablations: {}
        baselines: [plain, piper, ssdrc]
        reference_gains: [6, 14]
        measures: [cer, p808]
      - *babble
  city_detail: {<<: [*detail, *city]}
  jazz_detail: {<<: [*detail, *jazz]}
  dishes_detail: {<<: [*detail, *dishes]}
  hall_detail: {<<: [*detail, *hall]}
  tunnel_detail: {<<: [*detail, *tunnel]}
