from litrank.commands.main import main

main()
