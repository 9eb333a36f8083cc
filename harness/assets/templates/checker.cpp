// Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts the output, and 1 rejects it.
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
    ifstream input(argv[1]), output(argv[2]), answer(argv[3]);

    // Replace this loop with the problem's own conditions.
    for (string expected, got; answer >> expected;) {
        require(bool(output >> got), "the output ends too soon");
        require(got == expected, "expected " + expected + ", got " + got);
    }
    string extra;
    require(!(output >> extra), "the output goes on for too long");
}
