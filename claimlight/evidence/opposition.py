"""Does a message say the opposite of a claim?"""

import numpy as np

from claimlight.evidence.embedder import shared_embedder
from claimlight.evidence.entailment import shared_entailment
from claimlight.evidence.stance import ENTAILED
from claimlight.text.message import Message


def opposes(message: Message, claim: Message) -> bool:
    """Judged by their two nearest statements, as unrelated ones often seem to contradict."""
    if message.words == claim.words or not (message.statements and claim.statements):
        return False
    said, claimed = (
        shared_embedder()([statement.text for statement in one.statements])
        for one in (message, claim)
    )
    row, column = divmod(int(np.argmax(said @ claimed.T)), len(claimed))
    own, other = message.statements[row], claim.statements[column]
    inference = shared_entailment()(own.text, other.text)
    return (inference.contradicts if own.denied == other.denied else inference.entails) >= ENTAILED
