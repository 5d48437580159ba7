"""What the benchmark and the gallery do with the built game."""
