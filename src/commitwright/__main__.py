from commitwright.cli import main

main(prog_name="commitwright")
