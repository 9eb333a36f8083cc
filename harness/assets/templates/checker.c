// Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts the output, and 1 rejects it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A condition that fails is a wrong answer.
#define require(condition, ...) ((condition) ? (void)0 : (fprintf(stderr, __VA_ARGS__), exit(1)))

static char expected[1 << 20], got[1 << 20];

int main(int argc, char **argv) {
    FILE *input = fopen(argv[1], "r"), *output = fopen(argv[2], "r"), *answer = fopen(argv[3], "r");

    // Replace this loop with the problem's own conditions.
    while (fscanf(answer, "%1048575s", expected) == 1) {
        require(fscanf(output, "%1048575s", got) == 1, "the output ends too soon");
        require(strcmp(got, expected) == 0, "expected %s, got %s", expected, got);
    }
    require(fscanf(output, "%1s", got) != 1, "the output goes on for too long");
}
