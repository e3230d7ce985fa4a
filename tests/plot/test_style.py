from janlp.plot.style import one_line, width_in_ems


def test_a_label_keeps_its_negation_when_it_is_cut():
    label = one_line("あまり満足していない", 9)
    assert label.endswith("していない")
    assert width_in_ems(label) <= 9
    assert one_line("little, if at all", 9) == "little, if at all"
