"""`python -m motalab` is the `mota` command."""

from motalab.cli.main import main

if __name__ == "__main__":
    main(prog_name="mota")
