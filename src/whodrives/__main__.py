"""`python -m whodrives` is the `whodrives` command."""

from whodrives.cli import main

main(prog_name="whodrives")
