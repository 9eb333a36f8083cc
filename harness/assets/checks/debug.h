// Stands in front of <debug/debug.h> of GCC's library, in a build with run-time checks.
//
// The library's debug mode looks at every element before each binary search and each operation on a
// heap, which turns log n steps into n. Here those checks are paid for from a budget. They are all
// made on a small input, and on a large one they add only a constant to the average call.

#include_next <debug/debug.h>

#if defined(_GLIBCXX_DEBUG) && __cplusplus >= 201103L && !defined(_JUDGE_CHECK_BUDGET)
#define _JUDGE_CHECK_BUDGET

namespace __judge {

inline bool __spend(long __elements) {
  // Each call adds this much to the budget, so a range this short is always checked.
  const long __free = 8;
  static thread_local long __budget = 1L << 19;
  __budget += __free;
  if (__elements > __budget) return false;
  __budget -= __elements;
  return true;
}

template <typename _Iterator>
constexpr auto __can_afford(const _Iterator& __first, const _Iterator& __last, int)
    -> decltype(bool(__last - __first)) {
#if __cplusplus > 201703L
  if (__builtin_is_constant_evaluated()) return true;
#endif
  return __spend(__last - __first);
}

// Without random access the algorithm walks the whole range anyway.
template <typename _Iterator>
constexpr bool __can_afford(const _Iterator&, const _Iterator&, long) {
  return true;
}

}  // namespace __judge

#define _JUDGE_CHECK(_First, _Last, _Check)          \
  do {                                               \
    if (::__judge::__can_afford(_First, _Last, 0)) { \
      _Check;                                        \
    } else {                                         \
      __glibcxx_check_valid_range(_First, _Last);    \
    }                                                \
  } while (false)

#undef __glibcxx_requires_partitioned_lower
#undef __glibcxx_requires_partitioned_upper
#undef __glibcxx_requires_partitioned_lower_pred
#undef __glibcxx_requires_partitioned_upper_pred
#undef __glibcxx_requires_heap
#undef __glibcxx_requires_heap_pred

#define __glibcxx_requires_partitioned_lower(_First, _Last, _Value) \
  _JUDGE_CHECK(_First, _Last, __glibcxx_check_partitioned_lower(_First, _Last, _Value))
#define __glibcxx_requires_partitioned_upper(_First, _Last, _Value) \
  _JUDGE_CHECK(_First, _Last, __glibcxx_check_partitioned_upper(_First, _Last, _Value))
#define __glibcxx_requires_partitioned_lower_pred(_First, _Last, _Value, _Pred) \
  _JUDGE_CHECK(_First, _Last, __glibcxx_check_partitioned_lower_pred(_First, _Last, _Value, _Pred))
#define __glibcxx_requires_partitioned_upper_pred(_First, _Last, _Value, _Pred) \
  _JUDGE_CHECK(_First, _Last, __glibcxx_check_partitioned_upper_pred(_First, _Last, _Value, _Pred))
#define __glibcxx_requires_heap(_First, _Last) \
  _JUDGE_CHECK(_First, _Last, __glibcxx_check_heap(_First, _Last))
#define __glibcxx_requires_heap_pred(_First, _Last, _Pred) \
  _JUDGE_CHECK(_First, _Last, __glibcxx_check_heap_pred(_First, _Last, _Pred))

#endif
