"""Foreground and looks in, tracks out."""
