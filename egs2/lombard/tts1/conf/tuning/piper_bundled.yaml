# The corpus on which the bundled voice's vocoder and filter were trained.
announcements: 120
word_salads: 560
extra_sentences: 300
babble_sentences: 60
