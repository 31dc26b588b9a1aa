"""Tracks as folders of pictures: `DIR/<label>/<track>/*.jpg`."""
