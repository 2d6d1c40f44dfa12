"""Tell a reader what the editors answered, or stop doing so."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimlight.chat.button_replies import editors_answer
from claimlight.chat.replies import phrase_reply
from claimlight.chat.reply_types import Reply
from claimlight.desk.editing import Desk
from claimlight.desk.followers import Answer, Followers

from .base import Replying
from .turn import Turn


@dataclass
class TellAnswers(Replying):
    action = "action_tell_answers"
    followers: Followers

    def replies(self, turn: Turn) -> Sequence[Reply]:
        answers, waiting = self.followers.tell(turn.ticket)
        told = [editors_answer(answer, turn.language) for answer in answers]
        return told or [
            phrase_reply("still_waiting" if waiting else "nothing_asked", turn.language)
        ]


@dataclass
class Unfollow(Replying):
    action = "action_unfollow"
    followers: Followers

    def replies(self, turn: Turn) -> Sequence[Reply]:
        self.followers.forget(turn.ticket)
        return [phrase_reply("unfollowed", turn.language)]


@dataclass
class AnswerPhoto(Replying):
    """Say that a picture has no text, or what the editors found of that very picture."""

    action = "action_photo"
    desk: Desk

    def replies(self, turn: Turn) -> Sequence[Reply]:
        for entry in self.desk.library.entries(self.desk.reports.answers_to(turn.text))[-1:]:
            return [editors_answer(Answer(0, turn.text, turn.language, entry), is_awaited=False)]
        return [phrase_reply("no_text", turn.language, turn.remember(turn.text).button("ask"))]
