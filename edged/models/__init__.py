"""Pretrained models: which there are, and how to get them."""
