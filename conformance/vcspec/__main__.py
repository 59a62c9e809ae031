from vcspec.cli import main

main(prog_name="vcspec")
