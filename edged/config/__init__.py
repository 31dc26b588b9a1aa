"""Settings: their types, and the one resolver that makes them."""
