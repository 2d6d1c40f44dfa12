version: "3.1"

intents:
  - greet
  - help
  - thank
  - goodbye
  - request_check
  - why
  - probe
  - share
  - report
  - choose
  - any_answer
  - unfollow
  - photo
  - claim
  - question
  - emergency
  - nlu_fallback

entities:
  - topic:
      influence_conversation: false

slots:
  language:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  checks:
    type: any
    influence_conversation: false
    mappings:
      - type: custom
  answered:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  secret:
    type: text
    influence_conversation: false
    mappings:
      - type: custom

actions:
  - action_small_talk
  - action_check
  - action_answer
  - action_advise_care
  - action_cite_fact_check
  - action_choose
  - action_explain
  - action_probe
  - action_share
  - action_report
  - action_tell_answers
  - action_unfollow
  - action_photo

session_config:
  session_expiration_time: 0
  carry_over_slots_to_new_session: true
