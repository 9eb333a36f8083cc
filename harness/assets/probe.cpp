// This program is compiled after the top of a solution, once with that top precompiled and once with
// its text. Each part comes out differently if the compiler has lost the effect of some pragma. The
// names are reserved ones, so that no macro of the user's has them.

namespace __judge {

// Packing.
struct __padded { char __small; long __large; };
unsigned long __size = sizeof(__padded);

// The macros that pragmas define. A line for each of them is added after this file.
#define __JUDGE_TEXT(...) #__VA_ARGS__
#define __JUDGE_VALUE(__name) __JUDGE_TEXT(__name)

// The options for code that is in no function.
double __zero = -0.0;
double __sum_of_zeros = __zero + 0.0;
double __not_a_number = 0.0 / 0.0;
bool __equals_itself = __not_a_number == __not_a_number;

// The options for functions, templates and lambdas, and for inlining one into another.
template <class _Number>
_Number __total(_Number *__numbers, long __count) {
    _Number __sum = 0;
    for (long __i = 0; __i < __count; __i++) __sum += __numbers[__i] * __numbers[__i];
    return __sum;
}

double __calculate(float *__numbers, long __count) {
    auto __third = [](double __x) { return __x / 3; };
    return __third(__total(__numbers, __count)) + __builtin_popcountl(__count);
}

// The same for the library's templates, which are in the top and are instantiated here.
#ifdef _GLIBCXX_BITSET
template <class _Bits>
void __flip(_Bits &__bits, long __count) {
    for (long __i = 0; __i < __count; __i++) __bits.flip(__i);
}

unsigned long __count_bits(long __count) {
    std::bitset<1000> __bits;
    __flip(__bits, __count);
    return __bits.count();
}
#endif

#ifdef _GLIBCXX_VECTOR
double __collect(long __count) {
    std::vector<double> __numbers(__count, 1.5);
    return __total(&__numbers[0], __count);
}
#endif

}
