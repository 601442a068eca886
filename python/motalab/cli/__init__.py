"""The `mota` command: one small module a subcommand."""
