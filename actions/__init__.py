"""Rasa custom actions, which translate between Rasa's conversation and the rest of claimlight.

Users' text reaches an action in the message's metadata and leaves it in `json_message`, the two
places where Rasa neither parses it, splits it nor runs it through a template.
"""
