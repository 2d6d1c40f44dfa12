version: "3.1"

rules:
  - rule: check a claim, and whatever is not understood
    steps:
      - or:
          - intent: claim
          - intent: nlu_fallback
      - action: action_check

  - rule: answer a question
    steps:
      - intent: question
      - action: action_answer

  - rule: in an emergency, advice comes first and no verdict on wording follows
    steps:
      - intent: emergency
      - action: action_advise_care
      - action: action_cite_fact_check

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

  - rule: tell what the editors have answered
    steps:
      - intent: any_answer
      - action: action_tell_answers

  - rule: stop following the editors' answers
    steps:
      - intent: unfollow
      - action: action_unfollow

  - rule: say that a picture has no text
    steps:
      - intent: photo
      - action: action_photo

  - rule: small talk, help, and asking for the message
    steps:
      - or:
          - intent: greet
          - intent: help
          - intent: thank
          - intent: goodbye
          - intent: request_check
      - action: action_small_talk
