"""From a frame to events: one plain object, with no threads, sockets or clocks."""
