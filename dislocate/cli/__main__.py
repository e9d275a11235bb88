from dislocate.cli import main

main()
