action_endpoint:
  url: ${CLAIMLIGHT_ACTIONS_URL}

tracker_store:
  type: memory.RedisSlotStore

lock_store:
  type: memory.RedisLocks
