"""Kaldi data directories, corpora, sharding, alignment and training noise."""
