"""ESPnet tasks, trainers, and the import and export of trained models."""
