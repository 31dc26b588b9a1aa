"""Crops in, a score for each class out."""
