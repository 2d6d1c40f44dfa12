"""Rasa custom actions, which translate between Rasa's conversation and the rest of claimlight.

claimlight's own channels put users' whole text in the message's metadata, and replies leave in
`json_message`: the two places where Rasa neither parses, splits nor templates it.
"""
