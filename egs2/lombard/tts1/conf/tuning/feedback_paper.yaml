# The paper's feedback: the stored noises alone, and the gain of the rules as the target.
search_gain: false
augmentation: null
colour_rate: 0
