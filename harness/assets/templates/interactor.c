// Called as `interactor INPUT`, and talks to the solution on stdin and stdout. Exit code 0 accepts,
// and 1 rejects.
#include <stdio.h>
#include <stdlib.h>

// A condition that fails is a wrong answer.
#define require(condition, ...) ((condition) ? (void)0 : (fprintf(stderr, __VA_ARGS__), exit(1)))

int main(int argc, char **argv) {
    FILE *input = fopen(argv[1], "r");

    // Replace this game, in which the solution guesses the input's number, with the problem's own.
    long long secret, guess;
    if (fscanf(input, "%lld", &secret) != 1) abort();
    for (int turn = 0; turn < 64; turn++) {
        require(scanf("%lld", &guess) == 1, "expected a number");
        puts(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
        fflush(stdout);
        if (guess == secret) return 0;
    }
    require(0, "too many guesses");
}
