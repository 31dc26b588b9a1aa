"""Examples and their scores in, corrected labels out."""
