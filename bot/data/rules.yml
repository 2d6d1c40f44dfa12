version: "3.1"

rules:
  - rule: whatever is not clearly a command is a message to check
    steps:
      - intent: nlu_fallback
      - action: action_check

  - rule: answer the reader's choice among possible matches
    steps:
      - intent: choose
      - action: action_choose

  - rule: explain a check
    steps:
      - intent: why
      - action: action_explain

  - rule: test a verdict with paraphrases
    steps:
      - intent: probe
      - action: action_probe

  - rule: save a check under a link
    steps:
      - intent: share
      - action: action_share

  - rule: put a message in the editors' queue
    steps:
      - intent: report
      - action: action_report

  - rule: small talk, help, and asking for the message
    steps:
      - or:
          - intent: greet
          - intent: help
          - intent: thank
          - intent: goodbye
          - intent: request_check
      - action: action_small_talk
