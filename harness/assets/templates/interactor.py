"""Called as `interactor INPUT`, and talks to the solution on stdin and stdout.

Exit code 0 accepts, and 1 rejects.
"""

import sys
from pathlib import Path


def require(condition: bool, message: str) -> None:
    """A condition that fails is a wrong answer."""
    if not condition:
        sys.exit(message)


def play(given: list[str]) -> None:
    # Replace this game, in which the solution guesses the input's number, with the problem's own.
    secret = int(given[0])
    for _ in range(64):
        guess = int(input())
        if guess == secret:
            print("correct", flush=True)
            return
        print("higher" if guess < secret else "lower", flush=True)
    require(False, "too many guesses")


try:
    play(Path(sys.argv[1]).read_text().split())
except (ValueError, EOFError) as error:
    require(False, f"expected a number: {error}")
