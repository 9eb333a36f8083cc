//! A C++ solution that is built with the precompiled header.

use super::{builds, plain_verdict};
use crate::support::seeds::{pick, rng, rounds};
use crate::support::{Workspace, eventually, lacks};

/// What may stand before the `#include`. The second half changes what the header means.
const TOPS: &[&str] = &[
    "",
    "// A comment.\n\n/* Another,\n# on two lines. */\n",
    "\u{feff}",
    "\u{feff}#define private public\n",
    "/* Fast. */ #pragma GCC optimize(\"fast-math\")\n",
    "/*\n#include <bits/stdc++.h>\n*/\n#pragma pack(1)\n",
    "_Pragma(\"pack(1)\")\n",
    "// Continued \\\n#include <bits/stdc++.h>\n#define _GLIBCXX_DEBUG\n",
];

/// Expressions to print. Each `@` stands for a small number.
const VALUES: &[&str] = &[
    "std::accumulate(v.begin(), v.end(), @LL)",
    "std::map<int, int>{{@, 1}, {5, 2}}.begin()->first",
    "std::mt19937(@)()",
    "__COUNTER__ + __LINE__ + __INCLUDE_LEVEL__ + @",
    "v.at(@ / 3)",
    "std::bitset<@>(77).to_string()",
];

fn with_header_ready() -> Workspace {
    let workspace = Workspace::new();
    workspace.judge("new p --lang cpp").exits(0);
    eventually("the header", || {
        workspace.files(".judge/headers").iter().any(|file| file.ends_with("record")).then_some(())
    });
    workspace
}

#[test]
#[cfg_attr(target_os = "macos", ignore = "its g++ is Clang, which gets no precompiled header")]
fn the_header_changes_no_program_and_decides_no_limit() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = with_header_ready();
    workspace
        .write(
            "solutions/p.cpp",
            "#include <bits/stdc++.h>\nint main() { for (volatile int x;;) x = 1; }",
        )
        .case("p/1", "", "");
    workspace.test("--time-limit 0.1").gives("TLE");
    assert_eq!(builds(&workspace), 2);

    let mut rng = rng();
    let mut tops = TOPS.to_vec();
    rng.shuffle(&mut tops);
    for top in tops.iter().cycle().take(rounds(4) as usize) {
        let value = pick(&mut rng, VALUES).replace('@', &rng.u8(1..=9).to_string());
        let source = format!(
            "{top}#include <bits/stdc++.h>\n\
             int main() {{\n\
                 std::vector<int> v{{3, 1, 2}};\n\
                 std::cout << sizeof v << ' ' << sizeof(std::pair<char, long>) << ' ';\n\
                 std::cout << std::isnan(std::sqrt(-1.0 * v[0])) << ' ' << {value} << '\\n';\n\
             }}\n"
        );
        workspace.write("solutions/p.cpp", &source);
        let verdict = plain_verdict(&workspace, "g++ -O2 -std=gnu++20 solutions/p.cpp", 1);
        assert_eq!(workspace.test("").rows()[0].verdict, verdict, "{source}");
    }
}
