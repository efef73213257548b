repo:
  namespace: kmiso
  api: v2.0
