import pytest

from dropfour_protocol.messages import (
    AcceptInvitation,
    Cancel,
    Discard,
    GetInvitation,
    Invitation,
    Invite,
    Pending,
    Seek,
    Start,
    Turn,
)
from dropfour_server.arena.pairing.invitations import LIFETIME_MS


@pytest.fixture
def host(room):
    return room.join("host", "human")


def invite(host, **terms):
    host.says(Invite(**terms))
    return host.last(Invitation).code


def accept(room, name, code):
    guest = room.join(name, "human")
    guest.says(AcceptInvitation(code))
    return guest


def test_the_first_to_accept_plays_on_the_hosts_terms_and_others_can_watch(room, host):
    code = invite(host, seat=1, move_ms=5000, bank_ms=60_000)

    first, late = accept(room, "first", code), accept(room, "late", code)
    room.wait(50)

    start, turn = first.last(Start), first.last(Turn)
    assert (start.opponent, start.seat, start.rated) == ("host", 0, False)
    assert (turn.move_ms, turn.bank_ms) == (5000, 60_000)
    assert late.errors == ["no_invitation"]
    spectator = room.join()
    spectator.says(GetInvitation(code))
    assert spectator.last(Invitation) == Invitation(
        code, "host", 0, False, 5000, 60_000, start.game
    )


def test_a_guest_waits_for_a_host_who_is_sending_the_link(room, host):
    code = invite(host)
    host.leaves()
    guest = accept(room, "guest", code)
    room.wait(60_000)
    assert not guest.heard(Start)

    host = room.join("host", "human")
    room.wait(50)

    assert host.last(Start).opponent == "guest"
    assert host.last(Start).rated


def test_a_guest_who_gives_up_leaves_the_invitation_open(room, host):
    code = invite(host)
    host.leaves()
    accept(room, "left", code).leaves()
    accept(room, "cancelled", code).says(Cancel())

    host = room.join("host", "human")
    accept(room, "guest", code)
    room.wait(50)

    assert [start.opponent for start in host.heard(Start)] == ["guest"]


@pytest.mark.parametrize("ending", [Cancel(), Discard("invitation"), Invite(), "a day"])
def test_an_invitation_ends(room, host, ending):
    code = invite(host)
    if ending == "a day":
        room.wait(LIFETIME_MS + 1)
    else:
        host.says(ending)

    assert accept(room, "guest", code).errors == ["no_invitation"]


def test_only_another_person_may_accept_and_a_bad_clock_keeps_the_old_invitation(room, host):
    code = invite(host)
    bot, spectator = room.join("bot"), room.join()

    host.says(Invite(move_ms=0))
    for guest in (host, bot, spectator):
        guest.says(AcceptInvitation(code))

    assert host.errors == ["bad_clock", "bad_opponent"]
    assert (bot.errors, spectator.errors) == (["bad_opponent"], ["not_a_player"])


def test_an_invitation_outlasts_a_search_and_is_shown_until_it_is_taken(room, host):
    code = invite(host)
    host.says(Seek())
    host.says(Cancel(keep_invitation=True))

    host = room.join("host", "human")
    assert host.last(Pending).invitation.code == code
    accept(room, "guest", code)
    room.wait(50)

    assert host.heard(Start) and host.last(Pending) == Pending()


def test_a_link_leads_to_its_running_game_after_a_restart(room, host):
    accept(room, "guest", code := invite(host))
    room.wait(50)

    spectator = room.restarted().join()
    spectator.says(GetInvitation(code))

    assert spectator.last(Invitation).game == host.last(Start).game
