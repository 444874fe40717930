from goodarms.utils.option_syntax import Placeholder, format_option, use_option_syntax


def test_use_option_syntax_applies_only_inside_block():
    with use_option_syntax(lambda name, value: f"--{name} {value}"):
        assert format_option("arm", "a") == "--arm a"
    values = "a", Placeholder("COLUMN"), None
    assert [format_option("arm", value) for value in values] == ["arm='a'", "arm=COLUMN", "`arm`"]
