checklist:
  idle-item: warn
