"""Errors, files, fingerprints, settings, state dicts and process set-up."""
