"""Random ferns of 2-bit binary patterns, for the `fern` plugins and the `pn` follower."""
