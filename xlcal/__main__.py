from xlcal.cli import main

main(prog_name="xlcal")
