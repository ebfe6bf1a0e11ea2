"""The learned near-end listening enhancement filter (the "style")."""
