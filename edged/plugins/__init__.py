"""What a plugin implements, and how edged finds it."""
