// Prints each bucket count that this library's hash table goes through, with the fewest keys that it
// has at that count. Then it prints the count that each argument reserves, with 0 keys.
#include <cstdio>
#include <cstdlib>
#include <unordered_set>

int main(int argc, char **argv) {
    std::unordered_set<int> table;
    std::size_t buckets = 0;
    for (int keys = 1; keys <= 1100000; keys++) {
        table.insert(keys);
        if (table.bucket_count() != buckets) {
            buckets = table.bucket_count();
            std::printf("%lu %d\n", static_cast<unsigned long>(buckets), keys);
        }
    }
    for (int index = 1; index < argc; index++) {
        std::unordered_set<int> reserved;
        reserved.reserve(std::strtoul(argv[index], nullptr, 10));
        std::printf("%lu 0\n", static_cast<unsigned long>(reserved.bucket_count()));
    }
}
