# A third of the training time of conf/style.yaml, which describes the fields.
sentences: 200
warmup_steps: 1200
listener_steps: 400
