"""The built-in algorithms. Each loads by entry point and imports only what `edged` exports."""
