from espnet_lombard.evaluation.tables import format_csv, format_latex


def test_format_csv_keeps_formula_as_text_and_number_as_number():
    assert format_csv([["=1+1", "-2+3", "-0.5", "a,b"]]) == "'=1+1,'-2+3,-0.5,\"a,b\"\n"


def test_format_latex_escapes_special_characters():
    lines = format_latex(
        [["noise", "system", "CER %"], ["a_b", "loop", "1–2"]]
    ).splitlines()
    assert (
        lines[2] == r"noise & system & CER \% \\" and lines[4] == r"a\_b & loop & 1--2 \\"
    )
