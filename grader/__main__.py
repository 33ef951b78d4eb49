"""`python -m grader` is `sgdkit`, for when the command is not on the path."""

from grader.cli import main

if __name__ == "__main__":
    main()
