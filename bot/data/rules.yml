version: "3.1"

rules:
  - rule: whatever is not clearly a command is a message to check
    steps:
      - intent: nlu_fallback
      - action: action_check

  - rule: explain a check
    steps:
      - intent: why
      - action: action_explain

  - rule: test a verdict with paraphrases
    steps:
      - intent: probe
      - action: action_probe

  - rule: small talk, help, and asking for the message
    steps:
      - or:
          - intent: greet
          - intent: help
          - intent: thank
          - intent: goodbye
          - intent: request_check
      - action: action_small_talk
