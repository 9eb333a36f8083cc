// Called as `interactor INPUT`, and talks to the solution on stdin and stdout. Exit code 0 accepts,
// and 1 rejects.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
using namespace std;

// A condition that fails is a wrong answer.
void require(bool condition, const string& message) {
    if (!condition) {
        cerr << message << '\n';
        exit(1);
    }
}

int main(int, char** argv) {
    ifstream input(argv[1]);

    // Replace this game, in which the solution guesses the input's number, with the problem's own.
    long long secret, guess;
    input >> secret;
    for (int turn = 0; turn < 64; turn++) {
        require(bool(cin >> guess), "expected a number");
        cout << (guess < secret ? "higher" : guess > secret ? "lower" : "correct") << endl;
        if (guess == secret) return 0;
    }
    require(false, "too many guesses");
}
