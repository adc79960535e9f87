from resolveai.cli import main

main(prog_name="resolveai")
