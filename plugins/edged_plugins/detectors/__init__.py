"""A region of the picture in, labelled boxes out."""
