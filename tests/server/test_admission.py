"""No client takes every turn, and long texts never hold up short ones."""

from contextlib import ExitStack

import pytest

from claimlight.errors import BusyError
from claimlight.server.admission import LONG_TEXT, LONG_WORKING, Admission, Lane


def test_one_client_gets_half_of_the_turns():
    lane = Lane(working=4, waiting=4, patience=0.01)
    with lane.turn("greedy"), lane.turn("greedy"):
        with pytest.raises(BusyError), lane.turn("greedy"):
            pass
        with lane.turn("second"), lane.turn("third"), pytest.raises(BusyError), lane.turn("4th"):
            pass


def test_a_refused_request_gives_back_what_it_held():
    lane = Lane(working=2, waiting=2, patience=0.01)
    with lane.turn("one"):
        for _ in range(10):
            with pytest.raises(BusyError), lane.turn("one"):
                pass
    with lane.turn("one"), lane.turn("other"), pytest.raises(BusyError), lane.turn("third"):
        pass


def test_a_short_text_has_a_turn_while_long_ones_fill_theirs():
    admission, long = Admission(), LONG_TEXT + 1
    with ExitStack() as held:
        for client in range(LONG_WORKING):
            held.enter_context(admission.turn(str(client), long))
        with pytest.raises(BusyError), admission.long.turn("another", patience=0.01):
            pass
        held.enter_context(admission.turn("0", 16))
