from relsift.cli import program

raise SystemExit(program())
