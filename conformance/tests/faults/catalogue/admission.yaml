fraction-truncated:
  breaks: ADMIT-TTL-INTEGER
  guarantee: ADMIT-TTL-INTEGER
  edits:
    - in: _ttl_refusals
      old: or ttl % 1
      new: ''
whole-float-refused:
  breaks: ADMIT-TTL-INTEGER
  guarantee: ADMIT-TTL-INTEGER
  edits:
    - in: _ttl_refusals
      old: int | float
      new: int
negative-ttl-accepted:
  breaks: ADMIT-TTL-MINIMUM
  guarantee: ADMIT-TTL-MINIMUM
  reports: [volcano#167]
  edits:
    - in: _ttl_refusals
      old: ttl < 0
      new: 'False'
zero-ttl-refused:
  breaks: ADMIT-TTL-MINIMUM
  guarantee: ADMIT-TTL-MINIMUM
  edits:
    - in: _ttl_refusals
      old: ttl < 0
      new: ttl <= 0
ttl-above-int32-accepted:
  breaks: ADMIT-TTL-INT32
  guarantee: none
  edits:
    - old: ttl > MAX_TTL
      new: 'False'
default-overwrites-zero:
  breaks: ADMIT-DEFAULT-TTL
  guarantee: ADMIT-DEFAULT-TTL
  edits:
    - old: spec.get(TTL) is None
      new: spec.get(TTL) is None or (self.default_ttl and not spec[TTL])
replicas-frozen:
  breaks: ADMIT-EDITABLE
  guarantee: ADMIT-EDITABLE
  edits:
    - old: '''replicas'', '
      new: ''
ttl-editable:
  breaks: ADMIT-FROZEN-SPEC
  guarantee: none
  edits:
    - in: _frozen_part
      old: '''priorityClassName'''
      new: '''priorityClassName'', TTL'
policy-lets-queue-change:
  breaks: ADMIT-POLICY-FROZEN
  guarantee: none
  edits:
    - old: before.get('queue') != after.get('queue')
      new: 'False'
closed-queue-accepted:
  breaks: ADMIT-QUEUE
  guarantee: ADMIT-QUEUE
  edits:
    - old: self.queues[name].state != 'Open'
      new: 'False'
parent-queue-accepted:
  breaks: ADMIT-QUEUE
  guarantee: ADMIT-QUEUE
  edits:
    - old: queue.parent == name
      new: 'False'
strict-validation-only-warns:
  breaks: ADMIT-STRICT-FIELDS
  guarantee: none
  edits:
    - in: create
      old: if strict
      new: if False
webhook-repeats-the-minimum:
  breaks: ADMIT-LAYERS
  guarantee: none
  edits:
    - in: _ttl_refusals
      old: self.schema or self.policy
      new: 'True'
named-claim-freezes-the-job:
  breaks: ADMIT-EDITABLE
  guarantee: ADMIT-EDITABLE
  edits:
    - old: _frozen_part(before) != _frozen_part(after)
      new: (_frozen_part(before) != _frozen_part(after) or any(as_submitted(v) != v for v in before.get('volumes') or []))
claim-name-frozen:
  breaks: ADMIT-FROZEN-SPEC
  guarantee: none
  edits:
    - old: if own_claim else volume
      new: if False else volume
crashes-on-odd-ttl:
  breaks: ADMIT-SURVIVES
  guarantee: ADMIT-SURVIVES
  edits:
    - old: yield f'{TTL} must be an integer'
      new: 1 / 0
