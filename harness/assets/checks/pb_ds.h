// Stands in front of each public header of GCC's policy-based containers, in a build with run-time
// checks. The header's name takes the place of the word in the `#include_next` line.
//
// In debug mode these containers test their own code: each operation verifies the whole container,
// several times over. They also reject `less_equal`, which is the usual way to get a multiset. So
// they are compiled without debug mode, and the sanitizers alone watch them.

// The standard headers that they use have to be in debug mode, like the rest of the program.
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <debug/debug.h>
#include <functional>
#include <iostream>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <stdexcept>
#include <string>
#include <tr1/functional>
#include <utility>
#include <vector>

#pragma push_macro("_GLIBCXX_DEBUG")
#pragma push_macro("_GLIBCXX_DEBUG_ASSERT")
#pragma push_macro("_GLIBCXX_DEBUG_ONLY")
#undef _GLIBCXX_DEBUG
#undef _GLIBCXX_DEBUG_ASSERT
#undef _GLIBCXX_DEBUG_ONLY
#define _GLIBCXX_DEBUG_ASSERT(_Condition)
#define _GLIBCXX_DEBUG_ONLY(_Statement)

#include_next <HEADER>

#pragma pop_macro("_GLIBCXX_DEBUG")
#pragma pop_macro("_GLIBCXX_DEBUG_ASSERT")
#pragma pop_macro("_GLIBCXX_DEBUG_ONLY")
