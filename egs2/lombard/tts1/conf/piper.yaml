# The synthetic corpus, which run.sh generates by default.
voice: en_US-ljspeech-medium
babble_voices: [en_US-john-medium, en_GB-cori-high]
announcements: 800
word_salads: 1800
extra_sentences: 1600  # At most this many from --extra_text.
babble_sentences: 120
length_scale: 1.25     # Duration scale. Announcements have a low speaking rate.
noise_scale: 0.4       # Scale of the sampling noise in the acoustic prior.
duration_noise_scale: 0.2  # Scale of the sampling noise in the duration predictor.
speaker: null  # Its name, if `voice` has several.
