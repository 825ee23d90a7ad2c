from web.play.places import Places


def test_one_address_may_fill_the_room_but_not_keep_others_out():
    places = Places(4)
    greedy = [places.take("a") for _ in range(5)]
    assert [place is not None for place in greedy] == [True] * 4 + [False]
    assert [places.take(address) is not None for address in "bbbcde"] == [
        True,
        True,
        False,
        True,
        True,
        False,
    ]
    assert [place.taken_away for place in greedy[:4]] == [False, True, True, True]
    places.give_back(greedy[3])
    assert places.take("e") is None
    places.give_back(greedy[0])
    assert places.take("e") is not None
