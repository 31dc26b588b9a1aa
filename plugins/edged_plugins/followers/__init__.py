"""One chosen object in, its box in each frame out."""
