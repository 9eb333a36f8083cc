// Called as `generator SEED SIZE`, and prints one input. SIZE grows from 1 to 1,000,000.
#include <stdio.h>
#include <stdlib.h>

static unsigned long long state;

static long long between(long long low, long long high) {
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return low + (long long)((unsigned __int128)state * (high - low + 1) >> 64);
}

int main(int argc, char **argv) {
    state = atoll(argv[1]);
    long long size = atoll(argv[2]);

    // Replace this with the problem's own input.
    long long n = size < 200000 ? size : 200000;
    printf("%lld\n", n);
    for (int i = 0; i < n; i++) printf("%lld%c", between(1, size), i == n - 1 ? '\n' : ' ');
}
