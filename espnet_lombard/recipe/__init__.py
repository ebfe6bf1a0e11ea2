"""The functions that run.sh calls. `bin/stage.py` makes their parameters options.

A function with a `job` parameter is sharded, as `data.shards` describes. `config` is the
path of `voice.yaml` unless its docstring says otherwise.
"""
