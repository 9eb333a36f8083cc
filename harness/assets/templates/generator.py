"""Called as `generator SEED SIZE`, and prints one input. SIZE grows from 1 to 1,000,000."""

import random
import sys

random.seed(int(sys.argv[1]))
size = int(sys.argv[2])

# Replace this with the problem's own input.
n = min(size, 200_000)
print(n)
print(*(random.randint(1, size) for _ in range(n)))
