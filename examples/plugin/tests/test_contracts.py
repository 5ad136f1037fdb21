from relsift import testing


def test_parser():
    testing.check_parser("affinity")


def test_pattern_type():
    testing.check_pattern_type("keyword")


def test_evaluator():
    testing.check_evaluator("arc_length")
