"""Benchmarks against the method as assembled from stock ESPnet. See docs/speed.md."""
