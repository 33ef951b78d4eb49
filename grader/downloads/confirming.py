"""Matches a platform's hand-ins with the roster, and holds those that it does not confirm."""

from collections import defaultdict

from grader.handins.handin import HandIn
from grader.record import Origin
from grader.rosters.mentions import Match
from grader.rosters.people import People
from grader.rosters.spelling import Order
from grader.rosters.tables import HANDED_IN_AS
from grader.words import some_of


def confirm(hand_ins: list[HandIn], people: People) -> None:
    users = [it for it in hand_ins if it.origin.platform != "plain" and not people.team(it.origin)]
    matches = [(each, people.match_user(each.origin)) for each in users]
    order = _usual_order(matches, people)
    has_logins = any(
        each.origin.platform == "blackboard" and people.by_school_id(each.origin) for each in users
    )
    claims: dict[int, list[HandIn]] = defaultdict(list)
    for hand_in, match in matches:
        origin = hand_in.origin
        if len(match.people) > 1 and order:  # Lee Morgan and Morgan Lee
            fitting = [at for at in match.people if people.order_in(at, origin.name or "") == order]
            if len(fitting) == 1 and _differ_in_order(match, origin, people):
                match = Match(fitting)
        if match.person is None:
            _hold(hand_in, match.doubt or "fits nobody on the roster")
        elif has_logins and not (people.by_school_id(origin) or people.assigned_to(origin)):
            _hold(hand_in, f"is not the login of {people.label(match.person)}, whose name it has")
        else:
            claims[match.person].append(hand_in)
    for index, own in claims.items():
        accounts = {each.origin.user_id: each.student for each in own}
        for hand_in in own:
            origin = hand_in.origin
            if len(accounts) == 1 or people.assigned_to(origin) or people.by_school_id(origin):
                hand_in.person = people.label(index)
            else:
                others = some_of([name for id, name in accounts.items() if id != origin.user_id])
                _hold(hand_in, f"fits {people.label(index)}, but so does {others}")


def _usual_order(matches: list[tuple[HandIn, Match]], people: People) -> Order | None:
    """How this download writes names, if all the certain matches agree."""
    orders = {
        people.order_in(match.person, hand_in.origin.name or "")
        for hand_in, match in matches
        if match.person is not None
    } - {None}
    return orders.pop() if len(orders) == 1 else None


def _differ_in_order(match: Match, origin: Origin, people: People) -> bool:
    """Whether these people's names differ in order alone, and not by a middle name."""
    return all(people.order_in(index, origin.name or "") for index in match.people)


def _hold(hand_in: HandIn, doubt: str) -> None:
    hand_in.held.append(
        f'{hand_in.student} {doubt}. Add a column "{HANDED_IN_AS}" to the roster, write '
        f"{hand_in.student} in their row, and give --roster again. If they have no row, use a "
        "roster that has one."
    )
