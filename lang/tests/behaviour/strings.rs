//! Strings.

use crate::running::{after, check_values, fault, refused};

#[test]
fn lengths_and_positions_count_code_points_and_clamp() {
    check_values(
        "const string T = \"né🙂e\";",
        &[
            ("int3", "int3(T.length, T.Length, \"\".length)", "{x: 4, y: 4, z: 0}"),
            ("int3", "int3(T.IndexOf(\"e\"), T.IndexOf(\"x\"), T.IndexOf(\"\"))", "{x: 3, y: -1, z: 0}"),
            (
                "List<string>",
                "[T.Substring(2), T.Substring(1, 2), T.Substring(-5, 1), T.Substring(3, 99), T.Substring(9), T.Substring(1, -1)]",
                "[🙂e, é🙂, n, e, , ]",
            ),
            (
                "List<bool>",
                "[T.Contains(\"é🙂\"), T.StartsWith(\"é\"), T.EndsWith(\"e\")]",
                "[true, false, true]",
            ),
            (
                "List<string>",
                "[T.ToUpper(), \"ÉA\".ToLower(), \" a b \".Trim(), \"aXa\".Replace(\"a\", \"bb\"), T.Replace(\"\", \"x\")]",
                "[Né🙂E, Éa, a b, bbXbb, né🙂e]",
            ),
        ],
    );
}

#[test]
fn strings_join_with_what_can_be_written_and_compare_by_content() {
    check_values(
        "enum E { A }",
        &[
            ("string", "\"n\" + (zero + 1) + yes + E.A + 1.5", "n1trueA1.5"),
            ("string", "1 + 2 + \"rd\"", "3rd"),
            ("string", "$\"{0x7fffffffffffffffL:D2}\"", "9223372036854775807"),
            ("bool", "\"a\" + zero == \"a0\" && \"a\" != \"b\" && \"\" == default", "true"),
        ],
    );
    refused("system S() { var less = \"a\" < \"b\"; }", "`<` cannot be used on `string` and `string`");
}

#[test]
fn a_string_in_state_has_its_default_and_is_a_value() {
    assert_eq!(
        after("", "string it = \"Player\"", "var old = s.it; s.it += \" 1\"; s.it = old + \"/\" + s.it;"),
        "Player/Player 1"
    );
    refused("input I { string name; }", "`string` cannot be sent");
}

#[test]
fn a_string_stops_at_its_limit() {
    for statement in ["t += t;", "t = t.Replace(\"a\", t);"] {
        assert!(
            fault(&format!("system S() {{ mut var t = \"aa\"; while (true) {statement} }}"))
                .ends_with("4 MiB of text")
        );
    }
}
