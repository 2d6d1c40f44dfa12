"""Share or report a check: the only two ways in which a reader's message is stored."""

import logging
from dataclasses import dataclass, replace

from claimlight.chat.button_replies import share_reply
from claimlight.chat.held_pictures import HeldPictures
from claimlight.chat.replies import check_reply, phrase_reply
from claimlight.chat.reply_types import Reply
from claimlight.checker import Checker
from claimlight.desk.followers import Followers
from claimlight.desk.reports import Reason, Reports, is_picture_name
from claimlight.desk.shares import Shares
from claimlight.errors import ClaimlightError, NotFoundError, TextTooLongError
from claimlight.results import Check

from .base import AboutACheck
from .turn import CheckedMessage, Turn


@dataclass
class Storing(AboutACheck):
    """Store a check once a button confirms it: a typed "share this" may end a pasted rumour."""

    without_a_check = "nothing_to_save"
    checker: Checker
    pictures: HeldPictures

    def store(self, check: Check, message: CheckedMessage, turn: Turn) -> Reply:
        raise NotImplementedError

    def reply(self, message: CheckedMessage, turn: Turn) -> Reply:
        if not turn.button:
            kind = "share" if turn.intent == "share" else "ask"
            button = replace(message, language=turn.language).button(kind)
            return phrase_reply(f"confirm_{turn.intent}", turn.language, button)
        try:
            return self.store(message.shown() or self.checker.check(message.text), message, turn)
        except TextTooLongError:
            return phrase_reply("too_long_to_share", turn.language)
        except NotFoundError:
            return phrase_reply("share_deleted", turn.language)
        except ClaimlightError as error:
            logging.getLogger(__name__).error("%s", error)
            return phrase_reply("not_saved", turn.language)


@dataclass
class ShareCheck(Storing):
    action = "action_share"
    shares: Shares

    def store(self, check: Check, message: CheckedMessage, turn: Turn) -> Reply:
        if is_picture_name(check.text):
            return phrase_reply("no_text", turn.language)
        if check.obstacle:
            return check_reply(check, turn.language)
        if not turn.site:
            return phrase_reply("cannot_share", turn.language)
        picture = self.pictures.get(message.picture)
        if picture and turn.button == "share":
            choices = map(message.button, ("share_picture", "share_text"))
            return phrase_reply("confirm_picture", turn.language, *choices)
        shown = picture if turn.button == "share_picture" else None
        token = self.shares.add(check, turn.language, turn.secret, shown)
        return share_reply(check, turn.language, f"{turn.site}/shared/{token}")


@dataclass
class ReportMessage(Storing):
    action = "action_report"
    reports: Reports
    followers: Followers

    def store(self, check: Check, message: CheckedMessage, turn: Turn) -> Reply:
        picture = self.pictures.get(message.picture)
        if is_picture_name(check.text) and not picture:
            return phrase_reply("expired", turn.language)
        reason: Reason = "ask" if turn.button == "ask" else "wrong"
        report_id = self.reports.add(check, reason, turn.conversation, picture)
        self.followers.follow(turn.ticket, report_id, turn.language)
        notice = "reported_picture" if picture else "reported"
        reply = phrase_reply(notice, turn.language, message.button("unfollow"))
        return replace(reply, ticket=turn.ticket)
