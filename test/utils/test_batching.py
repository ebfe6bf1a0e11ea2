from espnet_lombard.utils.batching import map_groups


def test_map_groups_batches_equal_keys_and_keeps_order():
    groups = []

    def record_group(group):
        groups.append(group)
        return [each.upper() for each in group]

    assert map_groups(record_group, ["a", "bb", "c", "d"], len, 2) == ["A", "BB", "C", "D"]
    assert groups == [["a", "c"], ["d"], ["bb"]]
