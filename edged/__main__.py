"""`python -m edged`."""

from edged.cli import main

main(prog_name="edged")
