repo:
  namespace: tprof
  api: v2.0
