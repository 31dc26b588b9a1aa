"""The deformable part model of Felzenszwalb, Girshick, McAllester and Ramanan (PAMI 2010).

The `parts` classifier trains it, and the `parts` detector scans with it.
"""

MOST_COMPONENTS = 6
"""For one class."""
MOST_PARTS = 12
"""For one component: as many as cover its root."""
