"""Command lines: argument parsing and terminal output."""
