"""P-N learning: from a few labelled tracks and many unlabelled ones to a model."""
