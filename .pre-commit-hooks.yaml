- id: hccl-build-validate
  name: Validate CANN package manifests
  description: Name your products in `args`, so that a changed block is checked as part of them.
  entry: hccl-build validate
  language: python
  files: ^(scripts/package/.+/|packaging/)[^/]+\.xml$
  require_serial: true
