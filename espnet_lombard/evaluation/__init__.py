"""Trials, baselines, metrics, tables and the HTML report."""
