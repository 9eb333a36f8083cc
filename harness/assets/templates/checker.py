"""Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts the output, and 1 rejects it."""

import sys
from pathlib import Path


def require(condition: bool, message: str) -> None:
    """A condition that fails is a wrong answer."""
    if not condition:
        sys.exit(message)


def check(given: list[str], output: list[str], answer: list[str]) -> None:
    # Replace these with the problem's own conditions.
    require(len(output) == len(answer), f"expected {len(answer)} tokens, got {len(output)}")
    for index, expected in enumerate(answer):
        require(output[index] == expected, f"expected {expected}, got {output[index]}")


try:
    check(*(Path(name).read_text(errors="replace").split() for name in sys.argv[1:4]))
except (ValueError, IndexError) as error:
    require(False, f"a token is missing or malformed: {error}")
