from dropfour_client.cli import main

main()
