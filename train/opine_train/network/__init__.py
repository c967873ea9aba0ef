"""BDTF in PyTorch, from text to triplets."""
