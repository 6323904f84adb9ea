owners:
  own-pull-request: pass
