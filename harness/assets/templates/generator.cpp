// Called as `generator SEED SIZE`, and prints one input. SIZE grows from 1 to 1,000,000.
#include <algorithm>
#include <iostream>
#include <random>
#include <string>
using namespace std;

int main(int, char** argv) {
    mt19937_64 random(stoll(argv[1]));
    long long size = stoll(argv[2]);
    auto between = [&](long long low, long long high) {
        return uniform_int_distribution<long long>(low, high)(random);
    };

    // Replace this with the problem's own input.
    long long n = min(size, 200000LL);
    cout << n << '\n';
    for (int i = 0; i < n; i++) cout << between(1, size) << " \n"[i == n - 1];
}
