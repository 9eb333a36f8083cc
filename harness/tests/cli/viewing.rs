//! `judge view`

use crate::support::{Output, Workspace, lacks};

const GRAPH: &str = "n: 1..=1e5, m: 0..=1e5\nmulti looped digraph(n, m; w: -9..=1e18)";
const ARRAY: &str = "n: 1..=2e5\na: [-1e18..=1e18; n]";
const PAIRS: &str = "n: 1..=9, m: 1..=9\nrepeat m { a: 1..=n, b: 1..=n }";

fn with_shape(shape: &str, input: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.settings("p", &format!("input = '''\n{shape}\n'''")).case("p/1", input, "");
    workspace
}

fn view(shape: &str, input: &str) -> Output {
    with_shape(shape, input).judge("view p")
}

/// The content of each `text` element of a well-formed document.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().to_owned()).collect()
}

#[track_caller]
fn assert_shows(output: &Output, labels: &[&str]) {
    let texts = texts(&output.stdout);
    for label in labels {
        assert!(texts.iter().any(|text| text == label), "no {label:?} in {texts:?}");
    }
}

#[test]
fn each_kind_of_picture_stays_as_it_is() {
    let examples = [
        (
            "tree",
            "n: 1..=9\na: [-9..=9; n]\ntree(n; w: 1..=9)",
            "4\n5 -3 0 7\n1 2 4\n3 1 9\n3 4 1\n",
        ),
        ("graph", GRAPH, "4 4\n1 2 5\n2 1 -3\n2 3 1000000000000000000\n3 3 7\n"),
        ("grid", "h: 1..=9, w: 1..=9\nrepeat h { string(\".#S\"; w) }", "2 2\nS#\n..\n"),
        ("polygon", "n: 3..=9\nrepeat n { x: 0..=9, y: 0..=9 } # polygon", "3\n0 0\n2 0\n1 1\n"),
        ("intervals", "n: 1..=9\nrepeat n { l: 1..=9, l..=9 }", "2\n1 4\n3 3\n"),
        ("bars", ARRAY, "3\n5 -2 0\n"),
    ];
    for (kind, shape, input) in examples {
        let mut output = view(shape, input).exits(0);
        let style = output.stdout.find("<style>").unwrap()..output.stdout.find("</style>").unwrap();
        output.stdout.replace_range(style, "<style>");
        output.snapshot(&format!("view_{kind}"));
    }
}

#[test]
fn a_picture_stands_alone_and_is_the_same_each_time() {
    let workspace = with_shape(GRAPH, "5 7\n1 2 1\n2 3 2\n3 1 3\n3 4 4\n4 5 5\n5 2 6\n1 4 7\n");
    let svg = workspace.judge("view p").exits(0).stdout;
    assert_eq!(workspace.judge("-C problems/p view --output -").stdout, svg);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let root = document.root_element();
    let size = ["width", "height"].map(|name| root.attribute(name).unwrap()).join(" ");
    assert_eq!(root.attribute("viewBox").unwrap(), format!("0 0 {size}"));
    assert_eq!(root.first_element_child().unwrap().text(), Some("p / 1"));
    assert!(svg.contains("@media (prefers-color-scheme:dark)"));
    assert!(!svg.contains("href") && !svg.contains("url("));
}

#[test]
fn the_shape_decides_the_kind() {
    let examples = [
        ("n: 2..=9\n[1..i; i in 2..=n]", "4\n1 1 3", "tree of 4 vertices"),
        ("n: 2..=9\nparent: [-1..=n; n]", "4\n2 -1 2 -1", "parent: forest of 4 vertices"),
        ("let n: 2..=9\ntree(n)", "1 2\n3 1", "tree of 3 vertices"),
        ("n: 1..=9\n[0..i; i in 1..=n]", "2\n0 0", "tree of 3 vertices"),
        (
            "repeat 2 { x: 0..=9, y: 0..=9 }\nrepeat 1 { x: 0..=9, y: 0..=9 }",
            "0 0\n1 2\n3 1",
            "2 points, and 1 more",
        ),
        ("n: 1..=9\ntree(0..n)", "1", "tree of 1 vertex"),
        ("n: 1..=9, m: 0..=9\nsorted dag(n, m)", "3 1\n1 3", "directed graph: 3 vertices, 1 edge"),
        (PAIRS, "3 3\n1 2\n2 1\n3 3", "graph: 3 vertices, 3 edges"),
        ("h: 1..=9\nrepeat h { [0..=9; 3] }", "2\n1 2 3\n4 5 6", "2 × 3 grid"),
        (
            "h: 1..=9, w: 1..=9\nrepeat 2 { 1..=h, 1..=w }",
            "2 3\n1 3\n2 1",
            "2 cells of a 2 × 3 grid",
        ),
        ("repeat 2 { x: real(0..=1; 2), y: 0..=9 }", "0.25 1\n0.5 1", "2 points"),
        ("x1: 0..=9, y1: 0..=9, x2: 0..=9, y2: 0..=9", "0 0 3 4", "2 points"),
        ("repeat 2 { w: 1..=9, v: 1..=9 }", "1 2\n4 3", "w: 2 values; v: 2 values"),
        ("s: string(\"a-z\"; 1..=9)", "abba", "s: 4 characters"),
    ];
    for (shape, input, description) in examples {
        view(shape, input).exits(0).says(&format!("note: {description} (the shape is written"));
    }
}

#[test]
fn a_comment_in_the_shape_says_what_pairs_are() {
    let input = "4 3\n1 2\n2 4\n1 4\n";
    for (word, description) in [
        ("directed graph", "directed graph: 4 vertices"),
        ("intervals", "3 intervals"),
        ("points", "3 points"),
        ("polygon", "polygon of 3 points"),
        ("grid", "3 cells of a 4 × 4 grid"),
    ] {
        view(&format!("{PAIRS} # {word}"), input).exits(0).says(&format!("note: {description}"));
    }
}

#[test]
fn each_test_and_each_list_gets_a_caption_and_what_is_left_out_is_named() {
    let shape = "t: 1..=99\nrepeat t {\nn: 1..=9, q: 1..=9\ntree(n)\nb: [1..=9; 3]\nrepeat q { 1..=n, 1..=n }\n}";
    let input = format!("30\n{}", "2 1\n1 2\n7 8 9\n2 1\n".repeat(30));
    let output = view(shape, &input).exits(0).says("30 tests").says("the first 24 of 30 tests");
    assert_shows(&output, &["tree of 2 vertices", "b: 3 values", "not drawn: 1 line of queries"]);
    output.says("test 24").never_says("test 25");
}

#[test]
fn values_that_an_alternative_has_read_in_vain_are_not_drawn() {
    let shape = "choose {\n[1..=9; 2], \"a\"\n[1..=9; 3]\n}";
    view(shape, "4 5 6\n").exits(0).says("note: 3 values (");
}

#[test]
fn huge_numbers_keep_every_digit() {
    let output = view(ARRAY, "3\n1000000000000000000 -999999999999999999 1\n").exits(0);
    assert_shows(&output, &["1e18", "-999999999999999999", "1"]);
}

#[test]
fn the_users_text_stays_text() {
    let shape = "[string(\"!-~\\u0001\\u202E\"; 1..=20); 3]";
    let workspace = Workspace::new();
    workspace.settings("p", &format!("input = '{shape}'").replace('"', "\\\"").replace('\'', "\""));
    workspace.case("p/a&b", "</text><b>&amp; ]]> a\u{1}\u{202e}b\n", "");
    let output = workspace.judge("view p").exits(0);
    assert_shows(&output, &["p / a&b", "</text><b>&amp;", "]]>", "a␁\u{fffd}b"]);
}

#[test]
fn a_statement_gives_the_shape_and_the_direction() {
    let statement = "There is a directed graph with $N$ vertices and $M$ edges.\n\n\
        ## Constraints\n\n- $2 \\le N \\le 100$\n- $1 \\le M \\le 100$\n- $1 \\le A_i, B_i \\le N$\n\n\
        ## Input\n\nThe input is given from Standard Input in the following format:\n\n\
        > $N$ $M$\n>\n> $A_1$ $B_1$\n>\n> $\\vdots$\n>\n> $A_M$ $B_M$\n\n## Output\n\nPrint it.\n";
    let workspace = Workspace::new();
    workspace.settings("p", "");
    workspace.write("problems/p/statement.md", statement).case("p/1", "3 2\n1 2\n3 2\n", "");
    let output = workspace.judge("view p").exits(0).says("The shape is read from statement.md.");
    assert_eq!(output.stdout.matches("class=\"arrow\"").count(), 2);
}

#[test]
fn a_statement_overrules_the_direction_of_a_guess_but_not_of_a_written_shape() {
    let workspace = with_shape("n: 1..=9, m: 1..=9\ndigraph(n, m)", "3 4\n1 2\n2 1\n2 3\n3 1\n");
    workspace.write("problems/p/statement.md", "The graph is undirected.");
    workspace.judge("view p").exits(0).says("note: directed graph");
    workspace.settings("p", "").judge("view p").exits(0).says("note: graph: 3 vertices");
}

#[test]
fn a_statement_says_whether_x_and_y_are_coordinates() {
    let workspace = with_shape("repeat 3 { x: 0..=9, y: 0..=9 }", "0 0\n4 1\n2 5\n");
    for (statement, description) in [
        ("Each dish has a price and a taste.", "x: 3 values; y: 3 values"),
        ("Here are the coordinates of some towns.", "3 points"),
        ("A cake is a convex $N$-gon.", "polygon of 3 points"),
    ] {
        workspace.write("problems/p/statement.md", statement);
        workspace.judge("view p").exits(0).says(&format!("note: {description}"));
    }
}

#[test]
fn a_guess_is_called_one_and_grows_to_fit_what_a_search_has_found() {
    let workspace = Workspace::new();
    workspace.settings("p", "");
    workspace.case("p/1", "3\n5 2 9\n", "").case("p/stress-1", "2\n-7000 4\n", "");
    workspace.judge("view p --case 1").exits(0).says("The shape is a guess from 1 case.");
    let output = workspace.judge("view p").exits(0).says("using case stress-1");
    assert_shows(&output, &["-7000", "The shape is a guess from 2 cases."]);
}

#[test]
fn a_loose_file_has_pictures_too() {
    let workspace = Workspace::new();
    workspace.write("../round/a.py", "").write("../round/a.in", "4\n1 2\n3 1\n3 4\n");
    workspace.judge("-C ../round view a.py --output a.svg").exits(0).says("saved in a.svg");
    assert!(texts(&workspace.read("../round/a.svg")).contains(&"tree of 4 vertices".into()));
    assert_eq!(workspace.files("../round"), ["a.in", "a.py", "a.svg"]);
}

#[test]
fn output_is_read_from_where_the_user_stands_and_replaces_only_an_svg_file() {
    let workspace = with_shape(ARRAY, "1\n5\n");
    workspace.write("problems/p/old.svg", "old");
    assert_eq!(workspace.judge("-C problems/p view --output old.svg").exits(0).stdout, "");
    assert!(workspace.read("problems/p/old.svg").starts_with("<svg"));
    workspace.judge("-C problems/p view --output 1.in").exits(2).says("ends in .svg");
    assert_eq!(workspace.read("problems/p/1.in"), "1\n5\n");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs the `script` of util-linux")]
fn in_a_terminal_the_picture_is_opened() {
    if lacks(&["script"]) {
        return;
    }
    let workspace = with_shape(ARRAY, "1\n5\n");
    workspace.tool("viewer", "cp \"$1\" seen");
    let view_with =
        |viewer| workspace.shell(&format!("BROWSER={viewer} script -qec 'judge view p' /dev/null"));
    view_with("viewer").exits(0).says("opened .judge/picture.svg").never_says("<svg");
    assert!(workspace.read("seen").starts_with("<svg"));
    view_with("false").exits(0).says("so open .judge/picture.svg");
}

#[test]
fn a_case_with_no_picture_says_why_and_what_to_do() {
    let workspace = with_shape(ARRAY, "2\n1\n");
    workspace
        .case("p/long", format!("5000\n{}\n", "1 ".repeat(5000)), "")
        .case("p/huge", "", "")
        .case("sum/1", "2 3\n", "")
        .case("text/1", "to be or not\nto be\nthat is it\n", "")
        .settings("sum", "")
        .settings("text", "")
        .settings("empty", "");
    let huge = std::fs::File::create(workspace.path("problems/p/huge.in")).unwrap();
    huge.set_len(50 << 20).unwrap();
    let mut stderr = String::new();
    for arguments in
        ["p --case 1", "p --case long", "p --case huge", "p --case x", "sum", "text", "empty"]
    {
        let output = workspace.judge(&format!("view {arguments}")).exits(2);
        assert_eq!(output.stdout, "");
        stderr += &output.stderr;
    }
    Output { code: None, stdout: String::new(), stderr }.snapshot("view_refusals");
}

#[test]
fn a_few_edges_among_many_vertices_are_still_drawn() {
    let output = view(GRAPH, "100000 1\n7 99999 5\n").exits(0).says("not drawn: 99998 with");
    assert_shows(&output, &["7", "99999", "5"]);
}
